import type { Transaction } from '#database';
import { dropStrayInvitations } from '../invitations/drop-stray-invitations.js';
import { createPersonCalledLike } from '../people/create-person.js';
import { PersonRow } from '../people/person.entity.js';
import type { Grants } from './group-roles.js';
import type { Account } from './identity-provider.js';

/** Finds or creates an account's person, and replaces what groups gave them. Returns their id. */
export async function admitAccount(tx: Transaction, account: Account, { admin, roles }: Grants) {
  const { issuer, subject, name = subject } = account;
  // Two first sign-ins at once must not make two people.
  await tx.lock(`account ${subject}`);
  const known = await tx.findOneBy(PersonRow, { issuer, subject });
  const id = known?.id ?? (await createPersonCalledLike(tx, name));
  await tx.update(PersonRow, { id }, { issuer, subject, adminByGroup: admin });

  await tx.query('DELETE FROM membership WHERE person_id = $1 AND role_by_hand IS NULL', [id]);
  await tx.query('UPDATE membership SET role_by_group = NULL WHERE person_id = $1', [id]);
  await tx.query(
    `INSERT INTO membership (project, person_id, role_by_group)
     SELECT project, $1, role FROM unnest($2::text[], $3::text[]) AS given (project, role)
     ON CONFLICT (project, person_id) DO UPDATE SET role_by_group = excluded.role_by_group`,
    [id, [...roles.keys()], [...roles.values()]],
  );
  await dropStrayInvitations(tx, id);
  return id;
}
