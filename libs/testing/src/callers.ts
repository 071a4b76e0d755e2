import type { CallerOf, Role } from '#identity';

export const admin: CallerOf<'person'> = {
  ...person('owner'),
  id: 'admin',
  name: 'admin',
  admin: true,
};
export const service: CallerOf<'service'> = { kind: 'service', name: 'test' };

/** A person who has this role in one project, or in all. */
export function person(role: Role, project = '*'): CallerOf<'person'> {
  return {
    kind: 'person',
    id: role,
    name: role,
    admin: false,
    login: '',
    roles: { [project]: role },
  };
}

export function key(options: { role?: Role; startsWork?: boolean } = {}): CallerOf<'key'> {
  const { role = 'member', startsWork = false } = options;
  return { kind: 'key', id: 'key', name: 'script', roles: { '*': role }, startsWork };
}
