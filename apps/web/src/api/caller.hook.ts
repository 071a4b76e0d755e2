import { useQuery } from '@connectrpc/connect-query';
import { createContext, use, useEffect, useRef } from 'react';
import { type Caller, LoginService } from '#browser-contracts/gateway/v1/login';
import { refresh } from './query-client.js';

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

/** A change of roles also ends a project's stream, but not every page has one. */
const POLL_MS = 5000;

/** Who is signed in, with the roles that they have now. When those change, so may all that is shown. */
export function useLiveCaller() {
  const query = useQuery(
    LoginService.method.getCaller,
    {},
    { refetchInterval: POLL_MS, refetchOnWindowFocus: true },
  );
  const standing = query.data && JSON.stringify(query.data);
  const seen = useRef(standing);
  useEffect(() => {
    if (seen.current && seen.current !== standing) void refresh();
    seen.current = standing;
  }, [standing]);
  return query;
}
