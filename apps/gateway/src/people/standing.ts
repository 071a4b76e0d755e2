import { Injectable } from '@nestjs/common';
import { Outbox, topics } from '#bus';
import type { Transaction } from '#database';
import { Revocations } from '../authentication/revocations.js';
import type { PersonRow } from './person.entity.js';
import { lockPerson } from './person.queries.js';

/** Or they could come back by a link of their own making. */
const DROP_STRAY_INVITATIONS = `
  DELETE FROM invitation USING person
   WHERE inviter_id = $1 AND person.id = $1 AND NOT admin
     AND (deactivated OR project NOT IN
           (SELECT project FROM membership WHERE person_id = $1 AND role = 'owner'))`;

/** Carries a change of a person's access to everything that depends on it. */
@Injectable()
export class Standing {
  constructor(
    private readonly outbox: Outbox,
    private readonly revocations: Revocations,
  ) {}

  /** Call it last in every transaction that changes a person's roles, logins or state. */
  async changed(tx: Transaction, person: string): Promise<PersonRow> {
    // The lock keeps two changes from publishing their snapshots in the wrong order.
    const row = await lockPerson(tx, person);
    await tx.query(DROP_STRAY_INVITATIONS, [person]);
    const merged = row.merged.map((one) => ({ ...one, mergeTime: new Date(one.mergeTime) }));
    const standing = { person, name: row.name, admin: row.admin, merged };
    this.outbox.put(tx, topics.personStanding, standing, { live: false });
    // Streams that were opened under an id that has since been merged still listen for that one.
    const ids = [person, ...merged.map(({ id }) => id)];
    tx.afterCommit(() => ids.forEach((id) => this.revocations.announce(id)));
    return row;
  }
}
