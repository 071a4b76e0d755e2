import type { Flow } from '#contracts/board/v1/insight';
import type { Period } from '#period';
import type { Workflow } from '#workflow';
import { byColumn, type CardTimeline, dayOf } from './stays.js';

/** `counts` are today's. A counted card that is not among `cards` did not move in the period. */
export function flowOf(
  workflow: Workflow,
  period: Period,
  counts: Map<string, number>,
  cards: CardTimeline[],
): Flow {
  const done = period.days.map(() => 0);
  const changes = new Map<string, number[]>();
  function change(column: string | undefined, day: number, by: number) {
    const daily = column ? (changes.get(column) ?? period.days.map(() => 0)) : done;
    if (column) changes.set(column, daily);
    daily[day] = (daily[day] ?? 0) + by;
  }

  for (const [column, count] of counts) change(column, 0, count);
  for (const card of cards) {
    if (!card.archived) change(card.column, 0, -1);
    for (const { column, start, end } of card.stays) {
      if (!column && start < +period.start) continue;
      change(column, dayOf(period, start), 1);
      if (end < Infinity) change(column, dayOf(period, end), -1);
    }
  }
  const bands = byColumn(workflow, changes).map(([column, daily]) => ({
    column,
    daily: summed(daily),
  }));
  return { columns: bands.filter(({ daily }) => daily.some(Boolean)), done: summed(done) };
}

function summed(changes: number[]): number[] {
  let count = 0;
  return changes.map((change) => (count += change));
}
