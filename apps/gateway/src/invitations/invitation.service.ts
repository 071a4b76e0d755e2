import { Injectable } from '@nestjs/common';
import { type EntityManager, MoreThan } from 'typeorm';
import type { AcceptInvitationRequest } from '#contracts/gateway/v1/people';
import { Database, type Transaction } from '#database';
import { type CallerOf, hashToken } from '#identity';
import { Refusal } from '#refusal';
import { Revocations } from '../authentication/revocations.js';
import { Logins } from '../logins/logins.js';
import { findMember, grantRole } from '../members/member.queries.js';
import { createPerson } from '../people/create-person.js';
import { InvitationRow } from './invitation.entity.js';

@Injectable()
export class InvitationService {
  constructor(
    private readonly database: Database,
    private readonly logins: Logins,
    private readonly revocations: Revocations,
  ) {}

  /** One transaction, so a name that is refused leaves the link as good as it was. */
  accept({ code, name }: AcceptInvitationRequest, caller: CallerOf<'nobody' | 'person'>) {
    return this.database.transaction(async (tx) => {
      const { project, role } = await spendInvitation(tx, code);
      const signedIn = caller.kind === 'person';
      if (!signedIn && this.logins.bySignOn) {
        const sentence = 'People join this installation through single sign-on; sign in first.';
        throw new Refusal('FAILED_PRECONDITION', 'SIGN_ON_ONLY', sentence);
      }
      const person = signedIn ? caller.id : await createPerson(tx, name);
      await grantRole(tx, project, person, role);
      // A raised role must reach the person's open streams, and those of their keys.
      tx.afterCommit(() => this.revocations.announce(person));
      const member = await findMember(tx, project, person);
      const login = signedIn ? undefined : await this.logins.create(tx, person);
      return { project, role: member.role, login };
    });
  }
}

export async function findInvitation(manager: EntityManager, code: string) {
  const where = { codeHash: hashToken(code), expireTime: MoreThan(new Date()) };
  const invitation = await manager.findOneBy(InvitationRow, where);
  if (!invitation) throw spent();
  return invitation;
}

/** Of two who accept it at once, the second waits for the first and then deletes nothing. */
export async function spendInvitation(tx: Transaction, code: string): Promise<InvitationRow> {
  const invitation = await findInvitation(tx, code);
  if (!(await tx.delete(InvitationRow, { id: invitation.id })).affected) throw spent();
  return invitation;
}

function spent(): Refusal {
  const sentence =
    'This invitation has been used, has expired or was revoked; ask an owner of the project for another.';
  return new Refusal('NOT_FOUND', 'NO_INVITATION', sentence);
}
