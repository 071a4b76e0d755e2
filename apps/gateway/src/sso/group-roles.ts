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
