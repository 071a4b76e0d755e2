import { Checkbox, Group, NativeSelect, SegmentedControl, Text } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { IconFileDiff } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type PullRequest, PullRequestService } from '#browser-contracts/release/v1/pull_request';
import { clientOf } from '../api/clients.js';
import { useCard, useCardSearch } from '../card-page/card.hook.js';
import { PullRequestMark } from '../cards/pull-request-marks.view.js';
import design from '../design/design.module.css';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { countOf, shortCommit } from '../design/words.js';
import { useLineComments } from '../evidence/evidence.hook.js';
import { PullRequestProblems, usePullRequests } from '../evidence/pull-requests.js';
import { type Comparison, useAnnotations } from './annotations.hook.js';
import classes from './diff.module.css';
import { DiffView } from './diff.view.js';
import { LineCounts } from './file-tree.view.js';
import type { Layout } from './rows.js';

const pullRequests = clientOf(PullRequestService);

const LAYOUTS: { value: Layout; label: string }[] = [
  { value: 'unified', label: 'Unified' },
  { value: 'split', label: 'Split' },
];

export function DiffPage() {
  const { pulls, error } = usePullRequests(useCard().key);
  const [search] = useCardSearch();
  const pull = pulls?.find(({ number }) => number === search.pull) ?? pulls?.[0];
  return (
    <div className={classes.review} data-fills>
      {!pulls && <LoadingOrError what="The diff" error={error} />}
      {pulls && pull && <Review key={pull.number} {...{ pulls, pull }} linked={search.since} />}
      {pulls && !pull && (
        <EmptyState icon={IconFileDiff} title="No changes yet">
          The agent's first commit opens a pull request, and its changes appear here.
        </EmptyState>
      )}
    </div>
  );
}

function Review({
  pulls,
  pull,
  linked,
}: {
  pulls: PullRequest[];
  pull: PullRequest;
  /** The commit in the URL, since which the changes are to be shown. */
  linked?: string;
}) {
  const { card, number, head } = pull;
  const [, change] = useCardSearch();
  const { lastReviewed } = useLineComments();
  // The URL's commit dates from when the box was ticked, and the reader may have reviewed again
  // since.
  const since = linked && (lastReviewed ?? linked);
  const [layout, setLayout] = useLocalStorage<Layout>({
    key: 'yardmaster.diff-layout',
    defaultValue: 'unified',
    getInitialValueInEffect: false,
  });
  // The query is keyed by the head, so that `refresh` skips it: a diff is costly, and most changes
  // to a card do not affect it.
  const { data: diff, error } = useQuery({
    queryKey: ['diff', card, number, head, since],
    queryFn: async ({ signal }) => ({
      ...(await pullRequests.getDiff({ card, number, since }, { signal })),
      since,
    }),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => state.status === 'error' && 5000,
  });
  const total = (side: 'additions' | 'deletions') =>
    diff?.files.reduce((sum, file) => sum + file[side], 0) ?? 0;
  const isLatest = pull === pulls[0];

  return (
    <>
      <Group gap="6px 12px">
        {pulls.length > 1 && (
          <NativeSelect
            aria-label="Pull request"
            size="xs"
            data={pulls.map((each) => ({ value: `${each.number}`, label: `#${each.number}` }))}
            value={number}
            onChange={(event) => change({ pull: Number(event.target.value), since: undefined })}
          />
        )}
        <PullRequestMark number={number} state={pull.state} />
        <Text size="sm" c="dimmed" mr="auto">
          <code className={design.code}>{pull.branch}</code> into{' '}
          <code className={design.code}>{pull.baseBranch}</code>
          {pull.mergedCommit && `, as ${shortCommit(pull.mergedCommit)}`}
          {pull.replacedBy && `, replaced by #${pull.replacedBy}`}
        </Text>
        {diff && (
          <Text size="sm">
            {countOf(diff.files.length, 'file')} changed{' '}
            {diff.since ? `from ${shortCommit(diff.since)} to` : 'at'}{' '}
            {shortCommit(diff.headCommit)}{' '}
            <LineCounts additions={total('additions')} deletions={total('deletions')} />
          </Text>
        )}
        {(since ?? (isLatest && lastReviewed)) && (
          <Checkbox
            size="xs"
            label={since && !lastReviewed ? `Since ${shortCommit(since)}` : 'Since my last review'}
            checked={!!since}
            onChange={() => change({ since: since ? undefined : lastReviewed })}
          />
        )}
        <SegmentedControl
          size="xs"
          aria-label="Layout"
          data={LAYOUTS}
          value={layout}
          onChange={setLayout}
        />
      </Group>
      <PullRequestProblems pull={pull} />
      {diff ? (
        <Changes key={diff.since} {...{ pull, diff, layout }} />
      ) : (
        <LoadingOrError what="The diff" error={error} />
      )}
    </>
  );
}

function Changes({ pull, diff, layout }: { pull: PullRequest; diff: Comparison; layout: Layout }) {
  const { annotations, commenting, error } = useAnnotations(pull, diff);
  if (diff.since && diff.files.length === 0) {
    return (
      <EmptyState icon={IconFileDiff} title="Nothing new">
        The work is as you last reviewed it.
      </EmptyState>
    );
  }
  return (
    <>
      <RefusalNotice error={error} />
      <DiffView changes={diff.files} {...{ annotations, layout, commenting }} />
    </>
  );
}
