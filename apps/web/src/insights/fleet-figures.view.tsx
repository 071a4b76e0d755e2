import type { FleetUse, SlotTime } from '#browser-contracts/dispatcher/v1/overview';
import { countOf } from '../design/words.js';
import { Figure } from './figure.view.js';
import { dayName, formatDuration } from './plot.js';

const SLOTS = [
  { name: 'Agent rounds', color: 'var(--live)', field: 'roundSeconds' },
  { name: 'Checks and deploys', color: 'var(--waiting)', field: 'checkSeconds' },
  { name: 'Recordings', color: 'var(--special)', field: 'demoSeconds' },
] as const;

const seriesOf = (uses: { time?: SlotTime }[]) =>
  SLOTS.map(({ field, ...look }) => ({ ...look, values: uses.map(({ time }) => time?.[field]) }));

const totalOf = ({ time }: { time?: SlotTime }) =>
  SLOTS.reduce((sum, { field }) => sum + (time?.[field] ?? 0), 0);

export function FleetFigures({ days, runners }: FleetUse) {
  const title = 'Fleet use';
  const forgotten = days.findLast(({ time }) => !time);
  const unknown =
    forgotten && ` Up to ${dayName(forgotten.date)} it is unknown: jobs are not kept that long.`;
  if (runners.length === 0) {
    const summary = `No job ran. Run a card, and its time on the runners shows here.${unknown ?? ''}`;
    return <Figure wide title={title} summary={summary} />;
  }
  const busiest = runners.toSorted((one, other) => totalOf(other) - totalOf(one));
  const total = runners.reduce((sum, runner) => sum + totalOf(runner), 0);
  return (
    <>
      <Figure
        title={title}
        summary={
          <>
            <b>{formatDuration(total)}</b> in runners' slots.{unknown}
          </>
        }
        plot={{
          shape: 'bars',
          by: 'Day',
          labels: days.map(({ date }) => dayName(date)),
          series: seriesOf(days),
          format: formatDuration,
          unknown: days.map(({ time }) => !time),
        }}
      />
      <Figure
        title="Use of each runner"
        summary={`${countOf(runners.length, 'runner')} worked for this project.`}
        plot={{
          shape: 'rows',
          by: 'Runner',
          labels: busiest.map(({ name }) => name),
          series: seriesOf(busiest),
          format: formatDuration,
        }}
      />
    </>
  );
}
