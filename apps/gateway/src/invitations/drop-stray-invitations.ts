import type { Transaction } from '#database';

/** Ends a person's invitations to projects that they no longer own, or they could come back by one. */
export async function dropStrayInvitations(tx: Transaction, person: string): Promise<void> {
  await tx.query(
    `DELETE FROM invitation USING person
      WHERE inviter_id = $1 AND person.id = $1 AND NOT admin
        AND (deactivated OR project NOT IN
              (SELECT project FROM membership WHERE person_id = $1 AND role = 'owner'))`,
    [person],
  );
}
