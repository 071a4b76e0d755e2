import type { InsightColumn, Insights } from '#contracts/board/v1/insight';
import type { FleetUse } from '#contracts/dispatcher/v1/overview';
import type { PassRate } from '#contracts/review/v1/scorecard';
import { dollars } from '../spending/spending.view.js';
import { table } from '../terminal/table.js';
import { paragraphs, plural } from '../terminal/text.js';

type Figures = Insights & { timeZone: string; passRates: PassRate[]; fleet: FleetUse };

export function insightsText(figures: Figures): string {
  const { dates, timeZone } = figures;
  return paragraphs(
    `From ${dates[0]} to ${dates.at(-1)}, in ${timeZone}.`,
    ...[flowText, cycleText, costText, passText, fleetText].map((text) => text(figures)),
  );
}

function flowText({ flow, dates }: Figures): string {
  const bands = [
    ...(flow?.columns ?? []).map(({ column, daily }) => ({ name: nameOf(column), daily })),
    { name: 'Done in the period', daily: flow?.done ?? [] },
  ];
  return table([
    ['CARDS', `END OF ${dates[0]}`, 'MOST', 'NOW'],
    ...bands.map(({ name, daily }) => [name, daily[0], Math.max(...daily), daily.at(-1)]),
  ]);
}

function cycleText({ cycleTime }: Figures): string {
  if (!cycleTime?.total?.cards) return 'Cycle time: no card was finished.';
  const { cards, medianSeconds, p85Seconds } = cycleTime.total;
  const slowest = cycleTime.slowest.map(
    ({ card, seconds }) => `${card} (${durationText(seconds)})`,
  );
  return paragraphs(
    `Cycle time of ${plural(cards, 'card')}: median ${durationText(medianSeconds)}, 85% within ${durationText(p85Seconds)}.\nSlowest: ${slowest.join(', ')}.`,
    table([
      ['MEAN TIME IN', 'AGENT AT WORK', 'WAITING'],
      ...cycleTime.columns.map(({ column, workingSeconds, waitingSeconds }) => [
        nameOf(column),
        durationText(workingSeconds),
        durationText(waitingSeconds),
      ]),
    ]),
  );
}

function costText({ cost }: Figures): string {
  if (!cost?.total?.cards) return 'Cost per merged card: no card was merged.';
  const { cards, cardsOfUnknownCost: unknown, meanUsd } = cost.total;
  if (meanUsd === undefined) return `Cost per merged card: unknown (${plural(cards, 'card')}).`;
  const rest = unknown > 0 ? `; unknown for ${unknown} more` : '';
  return `Cost per merged card: ${dollars(meanUsd)} over ${plural(cards - unknown, 'card')}${rest}.`;
}

function passText({ passRates }: Figures): string {
  if (passRates.length === 0) return "First-time passes: no agent's work was judged.";
  return table([
    ['AGENT', 'FIRST-TIME PASSES', 'RATE'],
    ...passRates.map(({ agent, firstTimePasses, judgedCards }) => [
      agent,
      `${firstTimePasses} of ${judgedCards}`,
      `${Math.round((100 * firstTimePasses) / judgedCards)}%`,
    ]),
  ]);
}

function fleetText({ fleet: { runners, days } }: Figures): string {
  const forgotten = days.findLast(({ time }) => !time);
  const rows = runners.map(({ name, time }) => [
    name,
    ...[time?.roundSeconds, time?.checkSeconds, time?.demoSeconds].map(durationText),
  ]);
  return paragraphs(
    rows.length > 0
      ? table([['RUNNER', 'ROUNDS', 'CHECKS', 'RECORDINGS'], ...rows])
      : 'Fleet use: no job ran.',
    forgotten && `Fleet use up to ${forgotten.date} is unknown: jobs are not kept that long.`,
  );
}

const nameOf = (column?: InsightColumn) => `${column?.name}${column?.removed ? ' (removed)' : ''}`;

function durationText(seconds = 0): string {
  if (seconds < 60) return `${Number(seconds.toFixed(1))} s`;
  if (seconds < 3600) return `${Math.round(seconds / 60)} min`;
  return `${Number((seconds / 3600).toFixed(1))} h`;
}
