import type { Transaction } from '#database';
import { Refusal } from '#refusal';
import { endLogins } from '../logins/login.service.js';
import { grantRole, setGroupRoles } from '../members/member-queries.js';
import { MembershipEntity } from '../members/membership.entity.js';
import { PersonEntity } from '../people/person.entity.js';

const NEW_CREATOR = 'creator_id = $2, creator = (SELECT name FROM person WHERE id = $2)';

/** These statements transfer rows from the person $1 to the person $2. */
const TRANSFERS = [
  'UPDATE login SET person_id = $2 WHERE person_id = $1',
  'UPDATE passkey SET person_id = $2 WHERE person_id = $1',
  'UPDATE invitation SET inviter_id = $2 WHERE inviter_id = $1',
  `UPDATE api_key SET ${NEW_CREATOR} WHERE creator_id = $1`,
  `UPDATE webhook SET ${NEW_CREATOR} WHERE creator_id = $1`,
  `UPDATE telegram_link SET person_id = $2
    WHERE person_id = $1 AND NOT EXISTS (SELECT FROM telegram_link WHERE person_id = $2)`,
];

/** Gives `kept` all that `gone` has, and deletes `gone`. Both rows must be locked. */
export async function mergePeople(tx: Transaction, gone: PersonEntity, kept: PersonEntity) {
  if (gone.id === kept.id) {
    const sentence = `${kept.name} cannot be merged with themselves; name two people.`;
    throw new Refusal('INVALID_ARGUMENT', 'SAME_PERSON', sentence);
  }
  // A person has one provider account. If both have one, keep the one that was used last.
  const [holder = kept, other] = [gone, kept]
    .filter(({ subject }) => subject !== null)
    .sort((one, another) => +another.signInTime - +one.signInTime);
  if (other) await endLogins(tx, other.id);

  const memberships = await tx.findBy(MembershipEntity, { personId: gone.id });
  for (const { project, roleByHand } of memberships) {
    if (roleByHand) await grantRole(tx, project, kept.id, roleByHand);
  }
  if (holder === gone) {
    const byGroup = memberships.flatMap(({ project, roleByGroup }) =>
      roleByGroup ? [[project, roleByGroup] as const] : [],
    );
    await setGroupRoles(tx, kept.id, new Map(byGroup));
  }
  for (const sql of TRANSFERS) await tx.query(sql, [gone.id, kept.id]);

  await endLogins(tx, gone.id);
  await tx.delete(MembershipEntity, { personId: gone.id });
  await tx.delete(PersonEntity, { id: gone.id });
  const { issuer, subject, adminByGroup, signInTime } = holder;
  const mergeTime = new Date().toISOString();
  await tx.update(PersonEntity, kept.id, {
    ...{ issuer, subject, adminByGroup, signInTime },
    adminByHand: kept.adminByHand || (gone.adminByHand && !gone.deactivated),
    merged: [...kept.merged, ...gone.merged, { id: gone.id, name: gone.name, mergeTime }],
  });
}
