import { useQuery } from '@connectrpc/connect-query';
import { Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import { Link, useSearch } from '@tanstack/react-router';
import { InsightService } from '#browser-contracts/board/v1/insight';
import { OverviewService } from '#browser-contracts/dispatcher/v1/overview';
import { ScorecardService } from '#browser-contracts/review/v1/scorecard';
import design from '../design/design.module.css';
import { LoadingOrError } from '../design/empty-state.view.js';
import { countOf } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import {
  CostFigure,
  CycleFigure,
  FlowFigure,
  PassRateFigure,
  WaitsFigure,
} from './board-figures.view.js';
import { FleetFigures } from './fleet-figures.view.js';
import classes from './insights.module.css';

const PERIODS = [7, 30, 90, 365];
const DEFAULT_DAYS = 30;

export function InsightsPage() {
  const { project } = useProject();
  useDocumentTitle(`Insights · ${project.name}`);
  const { days = DEFAULT_DAYS } = useSearch({ from: '/shell/projects/$project/insights' });
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  const request = { project: project.key, days, timeZone };
  // These queries cover the whole period, which is too costly to repeat for each change of a card.
  const options = { placeholderData: keepPreviousData, refetchOnWindowFocus: true };
  const board = useQuery(InsightService.method.getInsights, request, options);
  const review = useQuery(ScorecardService.method.getPassRates, request, options);
  const fleet = useQuery(OverviewService.method.getFleetUse, request, options);
  return (
    <Stack p="xl" w="100%" maw={1200} mx="auto">
      <Group justify="space-between" gap="xs">
        <div>
          <Title order={1}>Insights</Title>
          <Text size="sm" c="dimmed">
            The last {countOf(days, 'day')}, in {timeZone}
          </Text>
        </div>
        <Group component="nav" aria-label="Period" gap={2}>
          {PERIODS.map((period) => (
            <Link
              key={period}
              to="/projects/$project/insights"
              params={{ project: project.key }}
              search={{ days: period === DEFAULT_DAYS ? undefined : period }}
              activeOptions={{ explicitUndefined: true }}
              className={design.tab}
            >
              {period} days
            </Link>
          ))}
        </Group>
      </Group>
      <div
        className={classes.figures}
        aria-busy={[board, review, fleet].some((query) => query.isPlaceholderData)}
      >
        {board.data ? (
          <>
            <FlowFigure {...board.data} />
            <CycleFigure {...board.data} />
            <WaitsFigure {...board.data} />
            <CostFigure {...board.data} />
          </>
        ) : (
          <LoadingOrError what="Flow, cycle time and cost" error={board.error} />
        )}
        {review.data ? (
          <PassRateFigure {...review.data} />
        ) : (
          <LoadingOrError what="Pass rates" error={review.error} />
        )}
        {fleet.data ? (
          <FleetFigures {...fleet.data} />
        ) : (
          <LoadingOrError what="Fleet use" error={fleet.error} />
        )}
      </div>
    </Stack>
  );
}
