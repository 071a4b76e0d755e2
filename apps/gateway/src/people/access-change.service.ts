import { Injectable } from '@nestjs/common';
import { Outbox, topics } from '#bus';
import type { Transaction } from '#database';
import { lockPerson } from './person-queries.js';
import type { PersonEntity } from './person.entity.js';
import { RevocationService } from './revocation.service.js';

/** Invitations end when their maker stops being an owner, who could otherwise rejoin with one. */
const DELETE_UNAUTHORISED_INVITATIONS = `
  DELETE FROM invitation USING person
   WHERE inviter_id = $1 AND person.id = $1 AND NOT admin
     AND (deactivated OR project NOT IN
           (SELECT project FROM membership WHERE person_id = $1 AND role = 'owner'))`;

/** Propagates a change of a person's access to invitations, open streams and other services. */
@Injectable()
export class AccessChangeService {
  constructor(
    private readonly outbox: Outbox,
    private readonly revocations: RevocationService,
  ) {}

  /** Call this last in a transaction that changes a person's roles, logins or state. */
  async publish(tx: Transaction, person: string): Promise<PersonEntity> {
    // The lock keeps two changes from publishing their snapshots in the wrong order.
    const row = await lockPerson(tx, person);
    await tx.query(DELETE_UNAUTHORISED_INVITATIONS, [person]);
    const merged = row.merged.map((one) => ({ ...one, mergeTime: new Date(one.mergeTime) }));
    const snapshot = { person, name: row.name, admin: row.admin, merged };
    this.outbox.put(tx, topics.personStanding, snapshot, { live: false });
    // Streams that were opened under an id that has since been merged still listen for that one.
    const ids = [person, ...merged.map(({ id }) => id)];
    tx.afterCommit(() => ids.forEach((id) => this.revocations.announce(id)));
    return row;
  }
}
