import { randomUUID } from 'node:crypto';
import type { Transaction } from '#database';
import { Refusal } from '#refusal';
import { readName, toValidName } from './name.js';

/** Returns the new person's id. Names are unique, since a history shows nothing else of an author. */
export async function createPerson(tx: Transaction, name: string): Promise<string> {
  const id = await insert(tx, readName(name));
  if (id) return id;
  const sentence = `Someone here is already called "${name}"; choose another name, or sign in first if that is you.`;
  throw new Refusal('ALREADY_EXISTS', 'NAME_TAKEN', sentence);
}

/** Creates a person who cannot be asked for another name. A taken name gets a number. */
export async function createPersonWithFreeName(tx: Transaction, text: string): Promise<string> {
  const name = toValidName(text);
  for (let number = 1; ; number++) {
    const id = await insert(tx, number === 1 ? name : `${name} (${number})`);
    if (id) return id;
  }
}

async function insert(tx: Transaction, name: string): Promise<string | undefined> {
  const [created] = await tx.query<{ id: string }[]>(
    `INSERT INTO person (id, name, admin_by_hand) VALUES ($1, $2, false)
     ON CONFLICT DO NOTHING RETURNING id`,
    [randomUUID(), name],
  );
  return created?.id;
}
