import { createClient } from '@connectrpc/connect';
import { Group, NativeSelect, Stack, Text } from '@mantine/core';
import { IconFileDiff } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { getRouteApi } from '@tanstack/react-router';
import { type PullRequest, PullRequestService } from '#browser-contracts/release/v1/pull_request';
import { transport } from '../api/rpc.client.js';
import { useCard } from '../card-page/card.context.js';
import { PullRequestMark } from '../cards/pull-request.marks.js';
import design from '../design/design.module.css';
import { Empty, Unread } from '../design/empty.view.js';
import { counted, shortCommit } from '../design/words.js';
import { FileDiffView, LineCounts } from './file-diff.view.js';
import { Problems } from './problems.notice.js';
import { usePullRequests } from './pull-requests.hook.js';

const route = getRouteApi('/shell/projects/$project/cards/$card/diff');
const pullRequests = createClient(PullRequestService, transport);

/** The files after these start folded. */
const OPEN_FILES = 20;

export function DiffTab() {
  const { pulls, error } = usePullRequests(useCard().key);
  const search = route.useSearch();
  const navigate = route.useNavigate();
  if (!pulls) return <Unread what="The diff" error={error} />;
  const pull = pulls.find(({ number }) => number === search.pull) ?? pulls[0];
  if (!pull) {
    return (
      <Empty icon={IconFileDiff} title="No changes yet">
        The agent's first commit opens a pull request, and its changes appear here.
      </Empty>
    );
  }
  return (
    <Stack gap="sm">
      <Group gap="sm">
        {pulls.length > 1 && (
          <NativeSelect
            aria-label="Pull request"
            size="xs"
            data={pulls.map(({ number }) => ({ value: `${number}`, label: `#${number}` }))}
            value={pull.number}
            onChange={(event) => void navigate({ search: { pull: Number(event.target.value) } })}
          />
        )}
        <PullRequestMark number={pull.number} state={pull.state} />
        <Text size="sm" c="dimmed">
          <code className={design.code}>{pull.branch}</code> into{' '}
          <code className={design.code}>{pull.baseBranch}</code>
          {pull.mergedCommit && `, as ${shortCommit(pull.mergedCommit)}`}
          {pull.replacedBy && `, replaced by #${pull.replacedBy}`}
        </Text>
      </Group>
      <Problems pull={pull} />
      <Files key={pull.number} pull={pull} />
    </Stack>
  );
}

function Files({ pull: { card, number, head } }: { pull: PullRequest }) {
  // Keyed by the head and not by the call: a diff is costly, and most changes to a card leave it.
  const { data: diff, error } = useQuery({
    queryKey: ['diff', card, number, head],
    queryFn: ({ signal }) => pullRequests.getDiff({ card, number }, { signal }),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => state.status === 'error' && 5000,
  });
  if (!diff) return <Unread what="The diff" error={error} />;
  const total = (side: 'additions' | 'deletions') =>
    diff.files.reduce((sum, file) => sum + file[side], 0);
  return (
    <>
      <Group gap="sm" fz="sm">
        {counted(diff.files.length, 'file')} changed at {shortCommit(diff.headCommit)}
        <LineCounts additions={total('additions')} deletions={total('deletions')} />
      </Group>
      {diff.files.map((file, index) => (
        <FileDiffView key={file.path} file={file} early={index < OPEN_FILES} />
      ))}
    </>
  );
}
