import { randomUUID } from 'node:crypto';
import type { Transaction } from '#database';
import { Refusal } from '#rpc';
import { readName } from './name.js';

/** Returns the new person's id. Names are unique, since a history shows nothing else of an author. */
export async function createPerson(
  tx: Transaction,
  { name, admin }: { name: string; admin: boolean },
): Promise<string> {
  const [created] = await tx.query<{ id: string }[]>(
    'INSERT INTO person (id, name, admin) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING id',
    [randomUUID(), readName(name), admin],
  );
  if (created) return created.id;
  const sentence = `Someone here is already called "${name}"; choose another name, or sign in first if that is you.`;
  throw new Refusal('ALREADY_EXISTS', 'NAME_TAKEN', sentence);
}
