import { useQuery } from '@connectrpc/connect-query';
import { createContext, use, useEffect, useRef } from 'react';
import { type Caller, LoginService } from '#browser-contracts/gateway/v1/login';
import { refresh } from './query-client.js';

/** Each role includes the rights of the roles before it. */
const ROLES = ['viewer', 'member', 'approver', 'owner'];
export type Role = 'member' | 'approver' | 'owner';

export const CallerContext = createContext<Caller | undefined>(undefined);

export function useCaller() {
  const caller = use(CallerContext);
  if (!caller) throw new Error('Only pages inside the shell have a caller.');
  return caller;
}

/** This decides only what a page shows. The services decide what is allowed. */
export function hasRole({ admin, roles }: Caller, project: string, least: Role) {
  const suffices = (role = '') => ROLES.indexOf(role) >= ROLES.indexOf(least);
  return admin || suffices(roles[project]) || suffices(roles['*']);
}

export const isBelow = (role: string, other: string) => ROLES.indexOf(role) < ROLES.indexOf(other);

/** A change of roles ends a project's stream, but not every page has one, so this polls. */
const POLL_MS = 5000;

/** Returns who is signed in. When their roles change, every query is refetched. */
export function useLiveCaller() {
  const query = useQuery(
    LoginService.method.getCaller,
    {},
    { refetchInterval: POLL_MS, refetchOnWindowFocus: true },
  );
  const snapshot = query.data && JSON.stringify(query.data);
  const seen = useRef(snapshot);
  useEffect(() => {
    if (seen.current && seen.current !== snapshot) void refresh();
    seen.current = snapshot;
  }, [snapshot]);
  return query;
}
