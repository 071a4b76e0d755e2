import { useQuery } from '@connectrpc/connect-query';
import { IconAlertTriangle } from '@tabler/icons-react';
import {
  type Check,
  type PullRequest,
  PullRequestService,
} from '#browser-contracts/release/v1/pull_request';
import { Notice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';

/** Checks are polled, because the board's stream reports their end but not always their start. */
const CHECK_POLL_MS = 2000;

export const isUnderWay = ({ state }: Check) => state === 'queued' || state === 'running';

const isBeingChecked = (pull?: PullRequest) =>
  pull?.checks.some(isUnderWay) || pull?.baseCheck?.state === 'pending';

export function usePullRequests(card: string) {
  const { data, error } = useQuery(
    PullRequestService.method.listPullRequests,
    { card },
    {
      refetchInterval: ({ state }) =>
        isBeingChecked(state.data?.pullRequests[0]) ? CHECK_POLL_MS : false,
    },
  );
  return { pulls: data?.pullRequests, error };
}

export function PullRequestProblems({
  pull: { problem, conflicts, baseBranch },
}: {
  pull: PullRequest;
}) {
  return (
    <>
      {problem && (
        <Notice icon={IconAlertTriangle} tone="attention">
          <Sentence text={problem} />
        </Notice>
      )}
      {conflicts.length > 0 && (
        <Notice icon={IconAlertTriangle} tone="bad">
          The branch conflicts with {baseBranch} in {conflicts.join(', ')}.
        </Notice>
      )}
    </>
  );
}
