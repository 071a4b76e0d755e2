import { Refusal } from '#refusal';

const DEFAULT_DAYS = 30;
const MOST_DAYS = 366;
const DAY_MS = 86_400_000;
/** Every time zone's offset is a multiple of this. */
const STEP_MS = 900_000;

export interface Day {
  /** As in 2026-03-29. */
  date: string;
  start: Date;
  end: Date;
}

/** The last days of a viewer's calendar, the oldest first. The period and its last day end now. */
export interface Period {
  start: Date;
  end: Date;
  days: Day[];
}

export function readPeriod(request: { days: number; timeZone: string }, now = new Date()): Period {
  if (request.days > MOST_DAYS) {
    const sentence = `A period has at most ${MOST_DAYS} days; ask for fewer.`;
    throw new Refusal('INVALID_ARGUMENT', 'PERIOD', sentence);
  }
  const dateAt = calendarOf(request.timeZone || 'UTC');
  const today = Date.parse(dateAt(+now));
  const days: Day[] = [];
  let start = now;
  for (let back = 0; back < (request.days || DEFAULT_DAYS); back++) {
    const date = new Date(today - back * DAY_MS).toISOString().slice(0, 10);
    const end = start;
    start = startOf(date, dateAt);
    days.unshift({ date, start, end });
  }
  return { start, end: now, days };
}

function calendarOf(timeZone: string): (time: number) => string {
  try {
    // Swedish writes a date as ISO 8601 does.
    const format = new Intl.DateTimeFormat('sv', { timeZone });
    return (time) => format.format(time);
  } catch {
    const sentence = `There is no time zone "${timeZone.slice(0, 100)}"; name one such as Europe/Berlin.`;
    throw new Refusal('INVALID_ARGUMENT', 'TIME_ZONE', sentence);
  }
}

/**
 * Finds a day's start by binary search, because a day need not begin at 00:00 where clocks change
 * at midnight.
 */
function startOf(date: string, dateAt: (time: number) => string): Date {
  let before = Date.parse(date) - 64 * STEP_MS;
  for (let steps = 64; steps >= 1; steps /= 2) {
    if (dateAt(before + steps * STEP_MS) < date) before += steps * STEP_MS;
  }
  return new Date(before + STEP_MS);
}
