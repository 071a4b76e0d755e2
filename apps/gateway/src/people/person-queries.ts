import { randomUUID } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import type { Transaction } from '#database';
import type { CallerOf } from '#identity';
import { Refusal } from '#refusal';
import { readName, toValidName } from './name.js';
import { PersonEntity } from './person.entity.js';

/** SQL for the roles of the enclosing query's `person`, as a JSON object by project key. */
export const ROLES_OF_PERSON = `(
  SELECT coalesce(json_object_agg(membership.project, membership.role), '{}')
    FROM membership WHERE person_id = person.id)`;

/** `person` is an id or a name. An id wins, so that using another's id as a name gains nothing. */
export async function findPerson(manager: EntityManager, person: string): Promise<PersonEntity> {
  const found = await manager
    .createQueryBuilder(PersonEntity, 'person')
    .where('id = :person OR lower(name) = lower(:person)', { person })
    .orderBy('id = :person', 'DESC')
    .getOne();
  if (found) return found;
  const sentence = `Nobody here is called "${person}"; \`yardmaster person list\` shows who is.`;
  throw new Refusal('NOT_FOUND', 'NO_PERSON', sentence);
}

/** Locks a person's row. It refuses if the person has just been merged into another. */
export async function lockPerson(tx: Transaction, id: string): Promise<PersonEntity> {
  const lock = { mode: 'for_no_key_update' } as const;
  const person = await tx.findOne(PersonEntity, { where: { id }, lock });
  if (person) return person;
  const sentence = 'This person has just been merged into another; try again.';
  throw new Refusal('NOT_FOUND', 'NO_PERSON', sentence);
}

/** Call this before giving a person a login, link or key, so that a deactivation misses none. */
export async function lockActive(tx: Transaction, id: string): Promise<PersonEntity> {
  const person = await lockPerson(tx, id);
  if (!person.deactivated) return person;
  const sentence = `${person.name} has been deactivated; an admin can undo that under People.`;
  throw new Refusal('PERMISSION_DENIED', 'DEACTIVATED', sentence);
}

/** Returns the id of the person whose logins or passkeys a request asks for. */
export async function ownOrNamed(manager: EntityManager, caller: CallerOf<'person'>, name: string) {
  if (!name) return caller.id;
  if (caller.admin) return (await findPerson(manager, name)).id;
  const sentence = 'Only an admin can name a person; leave that out to list your own.';
  throw new Refusal('PERMISSION_DENIED', 'ADMIN', sentence);
}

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
