import { Injectable } from '@nestjs/common';
import { type EntityManager, MoreThan } from 'typeorm';
import type { AcceptInvitationRequest } from '#contracts/gateway/v1/people';
import { Database, type Transaction } from '#database';
import { type CallerOf, hashToken } from '#identity';
import { Refusal } from '#refusal';
import { LoginService } from '../logins/login.service.js';
import { findMember, grantRole } from '../members/member-queries.js';
import { createPerson } from '../people/person-queries.js';
import { RevocationService } from '../people/revocation.service.js';
import { GatewaySettings } from '../settings.js';
import { InvitationEntity } from './invitation.entity.js';

@Injectable()
export class InvitationService {
  constructor(
    private readonly database: Database,
    private readonly logins: LoginService,
    private readonly revocations: RevocationService,
    private readonly settings: GatewaySettings,
  ) {}

  /** This is one transaction, so a refused name does not use up the invitation. */
  accept({ code, name }: AcceptInvitationRequest, caller: CallerOf<'nobody' | 'person'>) {
    return this.database.transaction(async (tx) => {
      const { project, role } = await redeemInvitation(tx, code);
      const signedIn = caller.kind === 'person';
      if (!signedIn && this.settings.OIDC_ISSUER) {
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
  const invitation = await manager.findOneBy(InvitationEntity, where);
  if (!invitation) throw noSuchInvitation();
  return invitation;
}

/** If two people accept at once, the second waits for the first, deletes nothing and is refused. */
export async function redeemInvitation(tx: Transaction, code: string): Promise<InvitationEntity> {
  const invitation = await findInvitation(tx, code);
  if (!(await tx.delete(InvitationEntity, { id: invitation.id })).affected)
    throw noSuchInvitation();
  return invitation;
}

function noSuchInvitation(): Refusal {
  const sentence =
    'This invitation has been used, has expired or was revoked; ask an owner of the project for another.';
  return new Refusal('NOT_FOUND', 'NO_INVITATION', sentence);
}
