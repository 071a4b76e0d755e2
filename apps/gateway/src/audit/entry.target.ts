import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import type { Fields } from './entry.js';

/** What a call concerned, in words. */
export interface Target {
  name: string;
  /** Set if it belongs to one. */
  project?: string | null;
}

const PERSON = 'SELECT name FROM person WHERE id = $1 OR lower(name) = lower($1) ORDER BY id <> $1';
const ownedBy = (table: string, name: string) =>
  `SELECT ${name} || ' of ' || person.name AS name
     FROM ${table} JOIN person ON person.id = person_id WHERE ${table}.id = $1`;

/** How to name the id in a field of the gateway's own messages. The rest of a webhook's URL may be secret. */
const LOOKUPS: Record<string, string> = {
  person: PERSON,
  into: PERSON,
  key: 'SELECT name, project FROM api_key WHERE id = $1',
  invitation: `SELECT 'as ' || role AS name, project FROM invitation WHERE id = $1`,
  login: ownedBy('login', 'device'),
  passkey: ownedBy('passkey', 'passkey.name'),
  webhook: `SELECT substring(url FROM '//([^/]*)') AS name FROM webhook WHERE id = $1`,
};

/** Puts names to the ids in a call, which outlast the things that they name. */
@Injectable()
export class Targets {
  constructor(private readonly database: Database) {}

  /** A field holds an id or, in an answer, a thing that has one. */
  async namedIn(fields: Fields): Promise<Target | undefined> {
    if (!String(fields.$typeName).startsWith('yardmaster.gateway.')) return undefined;
    const found: Target[] = [];
    for (const [field, sql] of Object.entries(LOOKUPS)) {
      const id = (fields[field] as Fields | undefined)?.id ?? fields[field];
      if (typeof id !== 'string') continue;
      // A name is not worth failing a call for, and least of all one that has been made.
      const [target] = await this.database.manager.query<Target[]>(sql, [id]).catch(() => []);
      if (target) found.push(target);
    }
    const [first] = found;
    return first && { ...first, name: found.map(({ name }) => name).join(' into ') };
  }
}
