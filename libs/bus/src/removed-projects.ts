import type { Project } from '#contracts/board/v1/project';
import type { PurgeProjectRequest } from '#contracts/board/v1/purge';
import type { Transaction } from '#database';
import { type Snapshot, type Topic, topics } from './topics.js';

const BATCH = 1000;

/**
 * These fields tell a removed project's event from that of a new project with the same key, because
 * versions and card numbers go on from where the old project stopped. A field that does not apply
 * is 0.
 */
export interface Subject {
  project: string;
  version: number;
  card: number;
}

export function subjectOf({ topic, message }: Pick<Snapshot, 'topic' | 'message'>): Subject {
  if (topic === topics.project.name) {
    const { key, version } = message as Project;
    return { project: key, version, card: 0 };
  }
  const { project = '', card = '' } = message as { project?: string; card?: string };
  return { project, version: 0, card: Number(/^[A-Z]+-(\d{1,9})$/.exec(card)?.[1] ?? 0) };
}

/** Fencing: once this has committed, the inbox applies none of the removed project's events. */
export async function fenceOff(tx: Transaction, removal: PurgeProjectRequest): Promise<void> {
  // Every event writes to the inbox first, so this waits for those that are being applied.
  await tx.query('LOCK TABLE inbox IN SHARE MODE');
  await tx.query(
    `INSERT INTO removed_project (key, version, last_card) VALUES ($1, $2, $3)
     ON CONFLICT (key) DO UPDATE SET version = $2, last_card = $3, purge_time = NULL
       WHERE removed_project.version < $2`,
    [removal.project, removal.version, removal.lastCard],
  );
}

export interface StoredEvent {
  topic: string;
  key: string;
}

/**
 * Deletes a batch of the project's stored events. Returns the cursor for the next batch, if there
 * is one.
 */
export async function discardEvents(
  tx: Transaction,
  table: 'outbox' | 'set_aside',
  project: string,
  after: StoredEvent,
): Promise<StoredEvent | undefined> {
  // Only decoding tells an event's project. The search for the key's bytes skips most other
  // projects' events.
  const rows = await tx.query<(StoredEvent & { payload: Buffer })[]>(
    `SELECT topic, key, payload FROM ${table}
      WHERE (topic, key) > ($1, $2) AND position($3::bytea IN payload) > 0
      ORDER BY topic, key LIMIT ${BATCH}`,
    [after.topic, after.key, Buffer.from(project)],
  );
  const own = rows.filter((row) => projectOf(row.topic, row.payload) === project);
  await tx.query(
    `DELETE FROM ${table} WHERE (topic, key) IN (SELECT * FROM unnest($1::text[], $2::text[]))`,
    [own.map(({ topic }) => topic), own.map(({ key }) => key)],
  );
  return rows[BATCH - 1];
}

function projectOf(topic: string, payload: Buffer): string | undefined {
  const known: Topic | undefined = Object.values(topics).find(({ name }) => name === topic);
  try {
    return known && subjectOf({ topic, message: known.type.decode(payload) }).project;
  } catch {
    // An event may be a dead letter because it cannot be decoded.
    return undefined;
  }
}
