import { createContext, use } from 'react';
import type { Caller } from '#browser-contracts/gateway/v1/login';

/** Each role may do what those before it may. */
const ROLES = ['viewer', 'member', 'approver', 'owner'];
export type Role = 'member' | 'approver' | 'owner';

export const CallerContext = createContext<Caller | undefined>(undefined);

export function useCaller() {
  const caller = use(CallerContext);
  if (!caller) throw new Error('Only pages inside the shell have a caller.');
  return caller;
}

/** Decides what is shown. The services decide what is allowed. */
export function hasRole({ admin, roles }: Caller, project: string, least: Role) {
  const suffices = (role = '') => ROLES.indexOf(role) >= ROLES.indexOf(least);
  return admin || suffices(roles[project]) || suffices(roles['*']);
}

export const isBelow = (role: string, other: string) => ROLES.indexOf(role) < ROLES.indexOf(other);
