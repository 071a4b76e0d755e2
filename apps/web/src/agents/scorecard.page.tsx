import { useQuery } from '@connectrpc/connect-query';
import { SimpleGrid, Stack, Text } from '@mantine/core';
import { IconChartBar } from '@tabler/icons-react';
import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { ScorecardService } from '#browser-contracts/review/v1/scorecard';
import design from '../design/design.module.css';
import { Empty, Unread } from '../design/empty.view.js';
import { capitalised, counted, dollars } from '../design/words.js';
import { BACKSTOP_MS } from '../projects/watch.hook.js';

export function ScorecardTab() {
  const { project, agent } = useParams({ from: '/shell/projects/$project/settings/agents/$agent' });
  const { data, error } = useQuery(
    ScorecardService.method.listScorecards,
    { project },
    { refetchInterval: BACKSTOP_MS },
  );
  if (!data) return <Unread what="The scorecard" error={error} />;
  const score = data.scorecards.find((each) => each.agent === agent);
  if (!score) {
    return (
      <Empty icon={IconChartBar} title="No rounds yet">
        Its scorecard starts when its first round has ended.
      </Empty>
    );
  }
  const { costUsd, roundsOfUnknownCost: unknown } = score;
  return (
    <SimpleGrid cols={{ base: 1, xs: 3 }}>
      <Figure name="First-time passes" value={score.firstTimePasses}>
        of {counted(score.judgedCards, 'card')} on which its work was judged
      </Figure>
      <Figure name="Sent back" value={score.rejectionsReceived}>
        rejections of its work, by reviewers or people
      </Figure>
      <Figure name="Rounds" value={score.rounds}>
        of every kind that have ended
      </Figure>
      <Figure name="Verdicts" value={score.approvalsGiven + score.rejectionsGiven}>
        {counted(score.approvalsGiven, 'approval')}, {counted(score.rejectionsGiven, 'rejection')}
      </Figure>
      <Figure name="Overturned approvals" value={score.overturnedApprovals}>
        of work that a person then rejected
      </Figure>
      <Figure name="Cost" value={costUsd === undefined ? 'Unknown' : capitalised(dollars(costUsd))}>
        {unknown === 0
          ? 'as its program reports it'
          : `not reported for ${counted(unknown, 'round')}`}
      </Figure>
    </SimpleGrid>
  );
}

function Figure(props: { name: string; value: number | string; children: ReactNode }) {
  return (
    <Stack component="section" aria-label={props.name} className={design.panel} p="md" gap={2}>
      <Text size="sm">{props.name}</Text>
      <Text size="xl" fw={600}>
        {props.value.toLocaleString('en')}
      </Text>
      <Text size="xs" c="dimmed">
        {props.children}
      </Text>
    </Stack>
  );
}
