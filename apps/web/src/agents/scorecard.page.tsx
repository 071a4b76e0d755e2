import { useQuery } from '@connectrpc/connect-query';
import { SimpleGrid, Stack, Text } from '@mantine/core';
import { IconChartBar } from '@tabler/icons-react';
import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { ScorecardService } from '#browser-contracts/review/v1/scorecard';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import design from '../design/design.module.css';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { capitalised, countOf, dollars } from '../design/words.js';

export function ScorecardPage() {
  const { project, agent } = useParams({ from: '/shell/projects/$project/settings/agents/$agent' });
  const { data, error } = useQuery(
    ScorecardService.method.listScorecards,
    { project },
    { refetchInterval: FALLBACK_POLL_MS },
  );
  if (!data) return <LoadingOrError what="The scorecard" error={error} />;
  const score = data.scorecards.find((each) => each.agent === agent);
  if (!score) {
    return (
      <EmptyState icon={IconChartBar} title="No rounds yet">
        Its scorecard starts when its first round has ended.
      </EmptyState>
    );
  }
  const { costUsd, roundsOfUnknownCost: unknown } = score;
  return (
    <SimpleGrid cols={{ base: 1, xs: 3 }}>
      <Statistic name="First-time passes" value={score.firstTimePasses}>
        of {countOf(score.judgedCards, 'card')} on which its work was judged
      </Statistic>
      <Statistic name="Sent back" value={score.rejectionsReceived}>
        rejections of its work, by reviewers or people
      </Statistic>
      <Statistic name="Rounds" value={score.rounds}>
        of every kind that have ended
      </Statistic>
      <Statistic name="Verdicts" value={score.approvalsGiven + score.rejectionsGiven}>
        {countOf(score.approvalsGiven, 'approval')}, {countOf(score.rejectionsGiven, 'rejection')}
      </Statistic>
      <Statistic name="Overturned approvals" value={score.overturnedApprovals}>
        of work that a person then rejected
      </Statistic>
      <Statistic
        name="Cost"
        value={costUsd === undefined ? 'Unknown' : capitalised(dollars(costUsd))}
      >
        {unknown === 0
          ? 'as its program reports it'
          : `not reported for ${countOf(unknown, 'round')}`}
      </Statistic>
    </SimpleGrid>
  );
}

function Statistic(props: { name: string; value: number | string; children: ReactNode }) {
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
