import type { EntityManager } from 'typeorm';
import type { Transaction } from '#database';
import type { CallerOf } from '#identity';
import { Refusal } from '#refusal';
import { PersonEntity } from './person.entity.js';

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
