import type {
  ChecksState,
  PullRequestRow,
  ReadCheck,
} from '../pull-requests/pull-request.entity.js';
import { msSince, type Timing } from '../reconciler/timing.js';

const YET_TO_START = 'Any that are yet to start';

/** Sums up the forge's checks together with `checksState`, which the project's own command set. */
export function withForgeChecks({
  checksState,
  forgeChecks,
  readTime,
}: PullRequestRow): ChecksState {
  const states = [checksState, ...forgeChecks.map(({ state }) => state)];
  if (states.includes('failed')) return 'failed';
  if (!readTime || states.some((state) => state !== 'passed' && state !== 'none')) return 'pending';
  return states.includes('passed') ? 'passed' : 'none';
}

/** The names that every one of these heads had. */
export function commonChecks(heads: ReadCheck[][]): string[] {
  const [first = [], ...others] = heads.map((checks) =>
    checks.filter(({ missing }) => !missing).map(({ name }) => name),
  );
  return [...new Set(first)].filter((name) => others.every((names) => names.includes(name)));
}

/** How long until a head that waits only for the grace to end is to be read again. */
export function graceLeft(pull: PullRequestRow, { graceMs }: Timing): number {
  const waits = pull.forgeChecks.some(({ missing, name }) => missing && name === YET_TO_START);
  if (!waits || pull.state !== 'open' || pull.obstacle) return Infinity;
  return Math.max(0, graceMs - msSince(pull.readyTime));
}

/** Stand-ins for what the forge has not reported of a head that it has had for `ageMs`. */
export function missingChecks(
  reported: ReadCheck[],
  expected: string[],
  ageMs: number,
  { graceMs, deadlineMs }: Timing,
): ReadCheck[] {
  const waiting = { id: '', state: 'queued', outputTail: '', missing: true } as const;
  const names = expected.filter((name) => !reported.some((check) => check.name === name));
  if (names.length === 0) {
    // Right after a push, the checks that there are need not be all that there will be.
    const looksGreen = reported.every(({ state }) => state === 'passed');
    return looksGreen && ageMs < graceMs ? [{ ...waiting, name: YET_TO_START }] : [];
  }
  if (ageMs < deadlineMs) return names.map((name) => ({ ...waiting, name }));
  const outputTail =
    'This check is expected, but the forge never reported it; run it there, or name the expected checks in the forge settings.';
  return names.map((name) => ({ ...waiting, name, state: 'failed', outputTail }));
}
