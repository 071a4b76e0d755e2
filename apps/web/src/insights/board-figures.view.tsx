import { Group, Text } from '@mantine/core';
import type { Insights } from '#browser-contracts/board/v1/insight';
import type { PassRates } from '#browser-contracts/review/v1/scorecard';
import { CardLink } from '../cards/card-marks.view.js';
import { countOf, dollars } from '../design/words.js';
import { Figure } from './figure.view.js';
import classes from './insights.module.css';
import { columnName, dayName, formatDuration } from './plot.js';

/** This must match the number of band colours in insights.module.css. */
const BAND_COLORS = 12;

const onDays = (dates: string[]) => ({ by: 'Day', labels: dates.map(dayName) });

export function FlowFigure({ dates, flow }: Insights) {
  const title = 'Cumulative flow';
  if (!flow || (flow.columns.length === 0 && !flow.done.some(Boolean)))
    return <Figure wide title={title} summary="Add a card to the board, and its way shows here." />;
  const open = flow.columns.reduce((sum, { daily }) => sum + (daily.at(-1) ?? 0), 0);
  const bands = flow.columns.map(({ column, daily }, index) => ({
    name: columnName(column),
    color: `var(--band-${index % BAND_COLORS})`,
    values: daily,
  }));
  const done = { name: 'Done in the period', color: 'var(--good)', values: flow.done };
  return (
    <Figure
      wide
      title={title}
      summary={
        <>
          <b>{countOf(flow.done.at(-1) ?? 0, 'card')} done</b>, {open.toLocaleString('en')} open
          now. A band that widens is where cards pile up.
        </>
      }
      plot={{
        ...onDays(dates),
        shape: dates.length > 1 ? 'areas' : 'bars',
        series: [done, ...bands.reverse()],
        format: (count) => count.toLocaleString('en'),
      }}
    />
  );
}

export function CycleFigure({ dates, cycleTime }: Insights) {
  const title = 'Cycle time';
  if (!cycleTime?.total?.cards)
    return (
      <Figure title={title} summary="No card was finished. Finish one, or choose more days." />
    );
  const { total, daily, slowest } = cycleTime;
  const values = daily.map(({ medianSeconds }) => medianSeconds);
  return (
    <Figure
      title={title}
      summary={
        <>
          <b>Median {formatDuration(total.medianSeconds ?? 0)}</b> from start to done, over{' '}
          {countOf(total.cards, 'card')}; 85% within {formatDuration(total.p85Seconds ?? 0)}.
        </>
      }
      plot={{
        ...onDays(dates),
        shape: 'bars',
        series: [{ name: 'Median', color: 'var(--live)', values }],
        format: formatDuration,
        notes: { name: 'Cards', values: daily.map(({ cards }) => `${cards}`) },
      }}
    >
      <Group gap="2px 12px" fz="xs" c="dimmed">
        Slowest:
        {slowest.map(({ card, seconds }) => (
          <Text key={card} span inherit>
            <CardLink card={card} className={classes.link}>
              {card}
            </CardLink>{' '}
            {formatDuration(seconds)}
          </Text>
        ))}
      </Group>
    </Figure>
  );
}

export function WaitsFigure({ cycleTime }: Insights) {
  const title = 'Where cards wait';
  const columns = cycleTime?.columns ?? [];
  const [worst] = columns.toSorted((one, other) => other.waitingSeconds - one.waitingSeconds);
  if (!worst)
    return <Figure title={title} summary="Finish a card to see which columns took its time." />;
  const working = columns.map(({ workingSeconds }) => workingSeconds);
  const waiting = columns.map(({ waitingSeconds }) => waitingSeconds);
  const sum = (values: number[]) => formatDuration(values.reduce((all, value) => all + value));
  return (
    <Figure
      title={title}
      summary={
        <>
          <b>
            Longest in <bdi>{columnName(worst.column)}</bdi>
          </b>
          . On average a finished card had an agent at work for {sum(working)} and waited{' '}
          {sum(waiting)}.
        </>
      }
      plot={{
        shape: 'rows',
        by: 'Column',
        labels: columns.map(({ column }) => columnName(column)),
        series: [
          { name: 'Agent at work', color: 'var(--live)', values: working },
          { name: 'Waiting', color: 'var(--waiting)', values: waiting },
        ],
        format: formatDuration,
      }}
    />
  );
}

export function CostFigure({ dates, cost }: Insights) {
  const title = 'Cost per merged card';
  if (!cost?.total?.cards)
    return <Figure title={title} summary="No card was merged. Merge one, or choose more days." />;
  const { daily } = cost;
  const { cards, cardsOfUnknownCost: unknown, meanUsd } = cost.total;
  if (meanUsd === undefined) {
    const summary = (
      <>
        <b>Unknown</b> for the {countOf(cards, 'card')} merged: an agent's program reported no cost.
      </>
    );
    return <Figure title={title} summary={summary} />;
  }
  const counts = daily.map(({ cards, cardsOfUnknownCost: count }) =>
    count > 0 ? `${cards} (${count} of unknown cost)` : `${cards}`,
  );
  return (
    <Figure
      title={title}
      summary={
        <>
          <b>{dollars(meanUsd)} on average</b> over {countOf(cards - unknown, 'card')}.
          {unknown > 0 && ` The cost of ${unknown} more is unknown, and is left out.`}
        </>
      }
      plot={{
        ...onDays(dates),
        shape: 'bars',
        series: [
          { name: 'Mean cost', color: 'var(--special)', values: daily.map((day) => day.meanUsd) },
        ],
        format: dollars,
        unknown: daily.map((day) => day.cards > 0 && day.meanUsd === undefined),
        notes: { name: 'Cards', values: counts },
      }}
    />
  );
}

export function PassRateFigure({ agents }: PassRates) {
  const title = 'First-time pass rate';
  if (agents.length === 0) {
    const summary = "No agent's work was judged. Approve or reject a card, or choose more days.";
    return <Figure title={title} summary={summary} />;
  }
  const judged = agents.reduce((sum, { judgedCards }) => sum + judgedCards, 0);
  const passed = agents.reduce((sum, { firstTimePasses }) => sum + firstTimePasses, 0);
  const values = agents.map((each) => (100 * each.firstTimePasses) / each.judgedCards);
  return (
    <Figure
      title={title}
      summary={
        <>
          <b>
            {passed} of {judged}
          </b>{' '}
          passed without being sent back.
        </>
      }
      plot={{
        shape: 'rows',
        by: 'Agent',
        labels: agents.map(({ agent }) => agent),
        series: [{ name: 'Passed', color: 'var(--good)', values }],
        format: (rate) => `${Math.round(rate)}%`,
        most: 100,
        notes: {
          name: 'Cards',
          values: agents.map((each) => `${each.firstTimePasses} of ${each.judgedCards}`),
        },
      }}
    />
  );
}
