import type { EntityManager } from 'typeorm';
import type { Member } from '#contracts/gateway/v1/people';
import type { Transaction } from '#database';
import { type CallerOf, type Role, ROLES } from '#identity';
import { Refusal } from '#refusal';
import { MembershipEntity } from './membership.entity.js';

/** The members of project $1. An admin is an owner of every project. */
const MEMBERS = `
  SELECT id AS person, name, admin, CASE WHEN admin THEN 'owner' ELSE role END AS role,
         coalesce(role_by_group, '') AS "roleByGroup"
    FROM person LEFT JOIN membership ON person_id = id AND project = $1
   WHERE (admin OR role IS NOT NULL) AND NOT deactivated`;

export function membersAfter(
  manager: EntityManager,
  project: string,
  { name, limit }: { name: string; limit: number },
): Promise<Member[]> {
  const sql = `${MEMBERS} AND lower(name) > lower($2) ORDER BY lower(name) LIMIT $3`;
  return manager.query(sql, [project, name, limit]);
}

/** `person` is an id or a name. An id wins, so that using another's id as a name gains nothing. */
export async function findMember(manager: EntityManager, project: string, person: string) {
  const [member] = await manager.query<Member[]>(
    `${MEMBERS} AND (id = $2 OR lower(name) = lower($2)) ORDER BY id = $2 DESC`,
    [project, person],
  );
  if (member) return member;
  const sentence = `${project} has no member "${person}"; check the name, or have an owner invite them.`;
  throw new Refusal('NOT_FOUND', 'NO_MEMBER', sentence);
}

/**
 * Serialises owners' changes to a project. The caller's role is read again under the lock, or an
 * owner could undo their own removal with a call that was already in flight.
 */
export async function lockAsOwner(tx: Transaction, project: string, caller: CallerOf<'person'>) {
  await tx.lock(`members ${project}`);
  if (caller.admin) return;
  if (await tx.existsBy(MembershipEntity, { project, personId: caller.id, role: 'owner' })) return;
  const sentence = `You are no longer an owner of ${project}; ask one of its owners.`;
  throw new Refusal('PERMISSION_DENIED', 'ROLE', sentence);
}

/** Grants a role by hand. It never lowers a role, and it ignores an unknown person. */
export async function grantRole(tx: Transaction, project: string, person: string, role: Role) {
  await tx.query(
    `INSERT INTO membership (project, person_id, role_by_hand)
     SELECT $1, id, $3 FROM person WHERE id = $2
     ON CONFLICT (project, person_id) DO UPDATE SET role_by_hand = excluded.role_by_hand
       WHERE membership.role_by_hand IS NULL OR membership.role_by_hand = ANY ($4::text[])`,
    [project, person, role, ROLES.slice(0, ROLES.indexOf(role))],
  );
}

export function readRole(text: string): Role {
  const role = ROLES.find((each) => each === text.toLowerCase());
  if (role) return role;
  const sentence = `There is no role "${text}"; choose one of ${ROLES.join(', ')}.`;
  throw new Refusal('INVALID_ARGUMENT', 'NO_ROLE', sentence);
}

/** Replaces the roles that a person has through groups. Roles that were given by hand stay. */
export async function setGroupRoles(tx: Transaction, person: string, roles: Map<string, Role>) {
  await tx.query('DELETE FROM membership WHERE person_id = $1 AND role_by_hand IS NULL', [person]);
  await tx.query('UPDATE membership SET role_by_group = NULL WHERE person_id = $1', [person]);
  await tx.query(
    `INSERT INTO membership (project, person_id, role_by_group)
     SELECT project, $1, role FROM unnest($2::text[], $3::text[]) AS given (project, role)
     ON CONFLICT (project, person_id) DO UPDATE SET role_by_group = excluded.role_by_group`,
    [person, [...roles.keys()], [...roles.values()]],
  );
}
