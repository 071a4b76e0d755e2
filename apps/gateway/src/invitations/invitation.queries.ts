import { type EntityManager, MoreThan } from 'typeorm';
import type { Transaction } from '#database';
import { hashToken } from '#identity';
import { Refusal } from '#refusal';
import { InvitationRow } from './invitation.entity.js';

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
