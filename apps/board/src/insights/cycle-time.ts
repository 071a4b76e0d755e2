import type { CycleTime, CycleTimes } from '#contracts/board/v1/insight';
import type { Period } from '#period';
import { codeColumn, findColumn, isPast, type Workflow } from '#workflow';
import { byColumn, byDay, type CardTimeline, type Span } from './stays.js';

const SLOWEST = 5;

export function cycleTimeOf(workflow: Workflow, period: Period, cards: CardTimeline[]): CycleTime {
  const cycles = cards
    .flatMap((card) => cycleOf(workflow, card) ?? [])
    .filter(({ time }) => time >= +period.start)
    .sort((one, other) => one.seconds - other.seconds);
  const sums = new Map<string, { all: number; working: number }>();
  for (const { column, all, working } of cycles.flatMap(({ parts }) => parts)) {
    const sum = sums.get(column) ?? { all: 0, working: 0 };
    sums.set(column, { all: sum.all + all, working: sum.working + working });
  }
  return {
    total: timesOf(cycles),
    daily: byDay(period, cycles).map(timesOf),
    columns: byColumn(workflow, sums).map(([column, { all, working }]) => ({
      column,
      workingSeconds: working / 1000 / cycles.length,
      waitingSeconds: (all - working) / 1000 / cycles.length,
    })),
    slowest: cycles
      .slice(-SLOWEST)
      .reverse()
      .map(({ card, seconds }) => ({ card, seconds })),
  };
}

/**
 * Measures from a card's start until it last became done. Only a started, done card has a cycle.
 */
function cycleOf(workflow: Workflow, card: CardTimeline) {
  const last = card.stays.at(-1);
  if (card.type === 'epic' || !last || last.column || last.end < Infinity) return undefined;
  const started = startOf(workflow, card);
  const work = workOf(card);
  const parts = card.stays.flatMap(({ column, start, end }) => {
    if (!column || end <= started) return [];
    const span = { start: Math.max(start, started), end };
    const working = work.reduce((sum, each) => sum + overlap(each, span), 0);
    return { column, all: span.end - span.start, working };
  });
  if (parts.length === 0) return undefined;
  const seconds = parts.reduce((sum, { all }) => sum + all, 0) / 1000;
  return { card: card.key, time: last.start, seconds, parts };
}

function startOf(workflow: Workflow, { stays, rounds }: CardTimeline): number {
  const code = codeColumn(workflow);
  const underWay = stays.find((stay) => {
    const column = findColumn(workflow, stay.column);
    return column && (column === code || isPast(workflow, column, code));
  });
  const worked = rounds.find(({ kind }) => kind === 'work');
  const entered = underWay?.start ?? Infinity;
  // A round starts just before it carries its card. That moment counts for no earlier column.
  return worked && (worked.end ?? Infinity) <= entered ? worked.start : entered;
}

/** The spans in which some round ran and was not waiting for an answer. They do not overlap. */
function workOf({ rounds, entries }: CardTimeline): Span[] {
  const spans = rounds.flatMap((round) => {
    const end = round.end ?? Infinity;
    const turns: Span[] = [];
    let start: number | undefined = round.start;
    for (const { what, time } of entries.filter(({ time }) => time >= round.start && time < end)) {
      if (what === 'answer') start ??= time;
      if (what !== 'question' || start === undefined) continue;
      turns.push({ start, end: time });
      start = undefined;
    }
    return start === undefined ? turns : [...turns, { start, end }];
  });
  let covered = -Infinity;
  return spans
    .sort((one, other) => one.start - other.start)
    .map(({ start, end }) => {
      const rest = { start: Math.max(start, covered), end };
      covered = Math.max(covered, end);
      return rest;
    });
}

const overlap = (one: Span, other: Span) =>
  Math.max(0, Math.min(one.end, other.end) - Math.max(one.start, other.start));

/** The cycles must be sorted in ascending order. */
function timesOf(cycles: { seconds: number }[]): CycleTimes {
  const cards = cycles.length;
  if (cards === 0) return { cards };
  const at = (index: number) => cycles[index]?.seconds ?? 0;
  return {
    cards,
    medianSeconds: (at(Math.floor((cards - 1) / 2)) + at(Math.floor(cards / 2))) / 2,
    p85Seconds: at(Math.ceil((cards * 85) / 100) - 1),
  };
}
