import type { Transaction } from '#database';
import { type Role, ROLES } from '#identity';

/** What a person's groups give them. */
export interface Grants {
  /** True if one of the groups is listed in the settings, even with no role. */
  listed: boolean;
  admin: boolean;
  /** The role in each project, by project key. */
  roles: Map<string, Role>;
}

export function grantsOf(groups: string[], table: Map<string, string[]>): Grants {
  const given = groups.flatMap((group) => table.get(group) ?? []).map((one) => one.toLowerCase());
  const roles = new Map<string, Role>();
  // Go from the lowest role up, so that the highest one wins.
  for (const role of ROLES) {
    for (const [project = '', named] of given.map((one) => one.split(':'))) {
      if (named === role) roles.set(project.toUpperCase(), role);
    }
  }
  return {
    listed: groups.some((group) => table.has(group)),
    admin: given.includes('admin'),
    roles,
  };
}

/** Replaces the roles that a person has through groups. Roles that were given by hand stay. */
export async function setGroupRoles(tx: Transaction, person: string, roles: Grants['roles']) {
  await tx.query('DELETE FROM membership WHERE person_id = $1 AND role_by_hand IS NULL', [person]);
  await tx.query('UPDATE membership SET role_by_group = NULL WHERE person_id = $1', [person]);
  await tx.query(
    `INSERT INTO membership (project, person_id, role_by_group)
     SELECT project, $1, role FROM unnest($2::text[], $3::text[]) AS given (project, role)
     ON CONFLICT (project, person_id) DO UPDATE SET role_by_group = excluded.role_by_group`,
    [person, [...roles.keys()], [...roles.values()]],
  );
}
