import type { ConnectQueryKey } from '@connectrpc/connect-query';
import { type Query, QueryClient } from '@tanstack/react-query';
import { login } from './login.js';
import { isUnreachable } from './refusal.js';

/** How soon a reading that got no answer is tried again. */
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

/** Reads again what is on the screen: all of it, or the calls that match. */
export async function refresh(matches: (call: Call) => boolean = () => true) {
  const predicate = ({ queryKey: [kind, call] }: Query) =>
    kind === 'connect-query' && matches(call as Call);
  // A first read that is under way would be joined, not repeated, and may predate the change.
  const firstReads = queryClient
    .getQueryCache()
    .findAll({ predicate, fetchStatus: 'fetching' })
    .filter((query) => query.state.data === undefined);
  await Promise.allSettled(firstReads.flatMap((query) => query.promise ?? []));
  await queryClient.invalidateQueries({ predicate });
}
