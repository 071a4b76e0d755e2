import { z } from 'zod';
import { type Role, ROLES } from '#identity';

/** What a person's groups give them. */
export interface Grants {
  admin: boolean;
  /** By project key. */
  roles: Map<string, Role>;
}

export type GroupRoles = Map<string, string[]>;

const EXPECTED = `expected JSON such as {"ops": "admin", "web": ["SHOP:member", "DOCS:viewer"]}, with the roles ${ROLES.join(', ')}`;
const GRANT = new RegExp(`^(admin|[a-z]{1,10}:(${ROLES.join('|')}))$`, 'i');
const grant = z.string().regex(GRANT, EXPECTED);

/** JSON, because a group's name may hold any character, as LDAP's do commas. */
export const groupRoles = z
  .string()
  .default('{}')
  .transform((text): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  })
  .pipe(z.record(z.string(), z.union([grant, z.array(grant)], EXPECTED), EXPECTED))
  .transform((byGroup): GroupRoles => {
    return new Map(Object.entries(byGroup).map(([group, grants]) => [group, [grants].flat()]));
  });

export function grantsOf(groups: string[], table: GroupRoles): Grants {
  const given = groups.flatMap((group) => table.get(group) ?? []).map((one) => one.toLowerCase());
  const roles = new Map<string, Role>();
  // From the lowest up, so that the highest stays.
  for (const role of ROLES) {
    for (const [project = '', named] of given.map((one) => one.split(':'))) {
      if (named === role) roles.set(project.toUpperCase(), role);
    }
  }
  return { admin: given.includes('admin'), roles };
}
