import type { EntityManager } from 'typeorm';
import type { AuditEntry, AuditFilter } from '#contracts/gateway/v1/audit';
import { Refusal } from '#refusal';
import { firstIdAt, timeOfId } from './entry.js';

const OUTCOMES = ['done', 'refused', 'unknown'];

export interface Search {
  project?: string;
  filter?: AuditFilter;
  /** The reader may not see entries older than this. */
  since?: Date;
}

/** Returns the newest entries that match and are older than the entry with the id `before`. */
export async function findEntries(
  manager: EntityManager,
  { project, filter, since }: Search,
  { before, limit }: { before?: string; limit: number },
): Promise<AuditEntry[]> {
  const { actor, action, card, startTime, endTime, text, outcome } = filter ?? {};
  if (outcome && !OUTCOMES.includes(outcome)) {
    const sentence = `There is no outcome "${outcome}"; use done, refused or unknown.`;
    throw new Refusal('INVALID_ARGUMENT', 'OUTCOME', sentence);
  }
  if (before && !/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(before)) {
    const sentence = 'The page token is not one that this list returned; start again without it.';
    throw new Refusal('INVALID_ARGUMENT', 'PAGE_TOKEN', sentence);
  }
  const conditions = Object.entries({
    'project = ?': project,
    'card = upper(?)': card,
    '(lower(actor_name) = lower(?) OR actor_id = ?)': actor,
    'strpos(lower(action), lower(?)) > 0': action,
    [`strpos(lower(concat_ws(' ', actor_name, address, action, card, target, request, result)), lower(?)) > 0`]:
      text,
    'outcome = ?': outcome,
    'id >= ?': startTime && firstIdAt(startTime),
    '? <= id': since && firstIdAt(since),
    'id < ?': endTime && firstIdAt(endTime),
    '? > id': before,
  }).filter(([, value]) => value);
  const where = conditions.map(([sql], index) => sql.replaceAll('?', () => `$${index + 2}`));

  const rows = await manager.query<AuditEntry[]>(
    `SELECT id, actor_kind AS "actorKind", actor_id AS "actorId", actor_name AS "actorName",
            via, address, action, project, card, request, outcome, result,
            coalesce(target, '') AS target
       FROM audit_entry WHERE ${where.join(' AND ') || 'true'} ORDER BY id DESC LIMIT $1`,
    [limit, ...conditions.map(([, value]) => value)],
  );
  return rows.map((row) => ({ ...row, time: timeOfId(row.id) }));
}
