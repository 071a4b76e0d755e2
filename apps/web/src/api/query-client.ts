import type { ConnectQueryKey } from '@connectrpc/connect-query';
import { type Query, QueryClient } from '@tanstack/react-query';
import { login } from './login.js';
import { isUnreachable } from './refusal.js';

/** How soon a query that got no answer is tried again. */
const RETRY_MS = 3000;

// The network mode is "always" because a laptop that is offline still reaches its own loopback.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && isUnreachable(error),
      refetchInterval: ({ state: { error } }) => !!error && isUnreachable(error) && RETRY_MS,
      // A project's stream says what is out of date, also after the tab has been hidden.
      refetchOnWindowFocus: false,
    },
    mutations: { networkMode: 'always' },
  },
});

login.subscribe(() => queryClient.clear());

export type Call = ConnectQueryKey[1];

/** Refetches the queries that are on the screen: all of them, or those whose call matches. */
export async function refresh(matches: (call: Call) => boolean = () => true) {
  const predicate = ({ queryKey: [kind, call] }: Query) =>
    kind === 'connect-query' && matches(call as Call);
  // Wait for first fetches that are in flight. An invalidation would join one and not repeat it,
  // and its answer may be older than the change.
  const firstReads = queryClient
    .getQueryCache()
    .findAll({ predicate, fetchStatus: 'fetching' })
    .filter((query) => query.state.data === undefined);
  await Promise.allSettled(firstReads.flatMap((query) => query.promise ?? []));
  await queryClient.invalidateQueries({ predicate });
}

/** Queries poll this often for changes that have no event, such as a runner's reason to wait. */
export const FALLBACK_POLL_MS = 15_000;
