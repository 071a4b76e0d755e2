import { randomUUID } from 'node:crypto';

const LAST_MS = 2 ** 48 - 1;

const hex = (value: number, digits: number) => value.toString(16).padStart(digits, '0');

let latest = { ms: 0, count: 0 };

/** Returns a version 7 UUID: the time, a counter within the millisecond, and random bits. */
export function newEntryId(): string {
  const ms = Date.now();
  latest = { ms, count: ms === latest.ms ? (latest.count + 1) % 0x1000 : 0 };
  return `${hex(ms, 12)}7${hex(latest.count, 3)}${randomUUID().slice(19).replace('-', '')}`;
}

/** Returns a bound that sorts before every id of this time, and after all earlier ids. */
export function firstIdAt(time: Date): string {
  return hex(Math.min(Math.max(time.getTime() || 0, 0), LAST_MS), 12).padEnd(32, '0');
}

export function timeOfId(id: string): Date {
  return new Date(parseInt(id.replace('-', '').slice(0, 12), 16));
}
