import { useQuery } from '@connectrpc/connect-query';
import { useEffect, useRef } from 'react';
import { LoginService } from '#browser-contracts/gateway/v1/login';
import { refresh } from '../api/query.client.js';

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
