import { useQuery } from '@connectrpc/connect-query';
import { type Check, PullRequestService } from '#browser-contracts/release/v1/pull_request';

/** The board tells of a check's result, but need not tell of its start. */
const CHECK_POLL_MS = 2000;

export const isUnderWay = ({ state }: Check) => state === 'queued' || state === 'running';

export function usePullRequests(card: string) {
  const { data, error } = useQuery(
    PullRequestService.method.listPullRequests,
    { card },
    {
      refetchInterval: ({ state }) =>
        state.data?.pullRequests[0]?.checks.some(isUnderWay) ? CHECK_POLL_MS : false,
    },
  );
  return { pulls: data?.pullRequests, error };
}
