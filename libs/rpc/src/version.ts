import { Refusal } from './refusal.js';

/** Guards against a lost update. A caller that names no version takes that risk. */
export function checkVersion(seen: number | undefined, present: number, what: string): void {
  if (seen === undefined || seen === present) return;
  const sentence = `${what} has changed since you read it; look at it again, then repeat your change.`;
  throw new Refusal('ABORTED', 'STALE_VERSION', sentence);
}
