import type { EntityManager } from 'typeorm';
import type { Fields } from './entry.js';

/** The thing that a call acted on. */
interface Target {
  name: string;
  /** The target's project, if it has one. */
  project?: string | null;
}

const PERSON = 'SELECT name FROM person WHERE id = $1 OR lower(name) = lower($1) ORDER BY id <> $1';
const ownedBy = (table: string, name: string) =>
  `SELECT ${name} || ' of ' || person.name AS name
     FROM ${table} JOIN person ON person.id = person_id WHERE ${table}.id = $1`;

/** The query that names the id in each field. A webhook shows only its host: the rest may be secret. */
const LOOKUPS: Record<string, string> = {
  person: PERSON,
  into: PERSON,
  key: 'SELECT name, project FROM api_key WHERE id = $1',
  invitation: `SELECT 'as ' || role AS name, project FROM invitation WHERE id = $1`,
  login: ownedBy('login', 'device'),
  passkey: ownedBy('passkey', 'passkey.name'),
  webhook: `SELECT substring(url FROM '//([^/]*)') AS name FROM webhook WHERE id = $1`,
};

/**
 * Looks up names for the ids in a call, because an audit entry outlives what it refers to. A field
 * holds an id or, in a response, a message with an id.
 */
export async function targetIn(db: EntityManager, fields: Fields): Promise<Target | undefined> {
  if (!String(fields.$typeName).startsWith('yardmaster.gateway.')) return undefined;
  const found: Target[] = [];
  for (const [field, sql] of Object.entries(LOOKUPS)) {
    const id = (fields[field] as Fields | undefined)?.id ?? fields[field];
    if (typeof id !== 'string') continue;
    // A failed lookup must not fail the call, which may already have taken effect.
    const [target] = await db.query<Target[]>(sql, [id]).catch(() => []);
    if (target) found.push(target);
  }
  const [first] = found;
  return first && { ...first, name: found.map(({ name }) => name).join(' into ') };
}
