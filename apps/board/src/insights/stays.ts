import type { InsightColumn } from '#contracts/board/v1/insight';
import type { Period } from '#period';
import { findColumn, has, isClosed, type Workflow } from '#workflow';
import type { CardHistory } from './histories.js';

export interface Span {
  start: number;
  /** It is `Infinity` while the span still lasts. */
  end: number;
}

/** An unbroken time in one open column, or done. Deferred cards, and open ones in the archive, have none. */
export interface Stay extends Span {
  /** The column is unset while the card is done. */
  column?: string;
}

export type CardTimeline = CardHistory & { stays: Stay[] };

export function staysOf(workflow: Workflow, history: CardHistory): Stay[] {
  const { entries, closedAt } = history;
  // History names no column for a creation or a restoring, but the next move says what it left.
  const columnAfter = (index: number) =>
    entries.find(({ what }, at) => at > index && what === 'moved')?.from ?? history.column;
  const stays: Stay[] = [];
  let slug = history.column;
  let archived = false;
  for (const [index, { what, time, to }] of entries.entries()) {
    if (what === 'created' || what === 'card.restored')
      [slug, archived] = [columnAfter(index), false];
    else if (what === 'card.archived') archived = true;
    else if (to) slug = to;
    else continue;

    const column = findColumn(workflow, slug);
    // The flags of a removed column are gone, but a card keeps the time since which it is done.
    const done = column ? has(column, 'done') : closedAt !== null && time >= closedAt;
    const last = stays.at(-1);
    if (last?.end === Infinity) {
      if (done && !last.column) continue;
      last.end = time;
    }
    if (done) stays.push({ start: time, end: Infinity });
    else if (!archived && !has(column, 'deferred'))
      stays.push({ column: slug, start: time, end: Infinity });
  }
  return stays;
}

/** Today's open columns in the board's order, then the removed ones, each with its value. */
export function byColumn<T>(workflow: Workflow, values: Map<string, T>): [InsightColumn, T][] {
  const slugs = new Set([
    ...workflow.columns.map(({ slug }) => slug),
    ...[...values.keys()].sort(),
  ]);
  return [...slugs].flatMap((slug): [InsightColumn, T][] => {
    const [column, value] = [findColumn(workflow, slug), values.get(slug)];
    if (value === undefined || isClosed(column)) return [];
    return [[{ slug, name: column?.name ?? slug, removed: !column }, value]];
  });
}

/** The index of a time's day: 0 for all before the period, and the last for all after it. */
export function dayOf({ days }: Period, time: number): number {
  return Math.max(
    0,
    days.findLastIndex(({ start }) => start.getTime() <= time),
  );
}

/** Sorts into the period's days what happened within it. */
export function byDay<T extends { time: number }>(period: Period, things: T[]): T[][] {
  const days = period.days.map((): T[] => []);
  for (const thing of things) days[dayOf(period, thing.time)]?.push(thing);
  return days;
}
