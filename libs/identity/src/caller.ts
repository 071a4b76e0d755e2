/** Each role may do what those before it may. */
export const ROLES = ['viewer', 'member', 'approver', 'owner'] as const;
export type Role = (typeof ROLES)[number];

interface Member {
  id: string;
  name: string;
  /** By project key; `*` stands for every project. */
  roles: Record<string, Role>;
}

export type Caller =
  | ({ kind: 'person'; admin: boolean; login: string } & Member)
  /** `maker` is the id of the person whose rights limit the key's. The installation's keys have none. */
  | ({ kind: 'key'; startsWork: boolean; maker?: string } & Member)
  /** `id` is the round's, which is also its job's. `task` is `work`, `read` or `review`. */
  | { kind: 'round'; id: string; attempt: string; project: string; card: string; task?: string }
  /** Empty `projects` or `tags` allow any. */
  | { kind: 'runner'; id: string; name: string; projects: string[]; tags: string[] }
  | { kind: 'service'; name: string }
  | { kind: 'nobody' };

export type CallerOf<Kind extends Caller['kind']> = Extract<Caller, { kind: Kind }>;

export function hasRole(caller: Caller, project: string, least: Role): boolean {
  if (caller.kind !== 'person' && caller.kind !== 'key') return false;
  if (caller.kind === 'person' && caller.admin) return true;
  return [caller.roles[project], caller.roles['*']].some(
    (role) => role !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(least),
  );
}

/** The projects of whose existence a caller may know. */
export function projectsOf(caller: Caller): string[] | 'all' {
  switch (caller.kind) {
    case 'person':
    case 'key':
      return hasRole(caller, '*', 'viewer') ? 'all' : Object.keys(caller.roles);
    case 'round':
      return [caller.project];
    case 'runner':
      return caller.projects.length > 0 ? caller.projects : 'all';
    case 'service':
      return 'all';
    case 'nobody':
      return [];
  }
}
