import { ForgeError } from '../forges/forge-error.js';
import type { ForgeCheck, HostedForge } from '../forges/forge.js';
import { msSince, type Timing } from '../repositories/timing.js';
import type { CheckedPull, ChecksState, StoredForgeCheck } from './checked-work.js';

const YET_TO_START = 'Any that are yet to start';
/** A fix round needs only the first few logs, and each log costs a request or two. */
const MOST_LOGS = 5;
const LONGEST_SUMMARY = 1000;

/** Combines the forge's checks with `checksState`, which the project's own command set. */
export function withForgeChecks({ checksState, forgeChecks, readTime }: CheckedPull): ChecksState {
  const states = [checksState, ...forgeChecks.map(({ state }) => state)];
  if (states.includes('failed')) return 'failed';
  if (!readTime || states.some((state) => state !== 'passed' && state !== 'none')) return 'pending';
  return states.includes('passed') ? 'passed' : 'none';
}

/** Returns the names of the checks that all of these heads had. */
export function commonChecks(heads: StoredForgeCheck[][]): string[] {
  const [first = [], ...others] = heads.map((checks) =>
    checks.filter(({ missing }) => !missing).map(({ name }) => name),
  );
  return [...new Set(first)].filter((name) => others.every((names) => names.includes(name)));
}

/** Returns the rest of the grace period, if that is all that the head waits for. */
export function graceLeft(pull: CheckedPull, { graceMs }: Timing): number {
  const waits = pull.forgeChecks.some(({ missing, name }) => missing && name === YET_TO_START);
  if (!waits || pull.state !== 'open' || pull.blockingProblem) return Infinity;
  return Math.max(0, graceMs - msSince(pull.readyTime));
}

/** Makes placeholders for checks that the forge has not reported after `ageMs`. */
export function missingChecks(
  reported: StoredForgeCheck[],
  expected: string[],
  ageMs: number,
  { graceMs, deadlineMs }: Timing,
): StoredForgeCheck[] {
  const waiting = { id: '', state: 'queued', outputTail: '', missing: true } as const;
  const names = expected.filter((name) => !reported.some((check) => check.name === name));
  if (names.length === 0) {
    // Right after a push, the forge may not have started all of its checks yet.
    const looksGreen = reported.every(({ state }) => state === 'passed');
    return looksGreen && ageMs < graceMs ? [{ ...waiting, name: YET_TO_START }] : [];
  }
  if (ageMs < deadlineMs) return names.map((name) => ({ ...waiting, name }));
  const outputTail =
    'This check is expected, but the forge never reported it; run it there, or name the expected checks in the forge settings.';
  return names.map((name) => ({ ...waiting, name, state: 'failed', outputTail }));
}

/** Postgres stores neither a NUL nor half of a surrogate pair in JSON. */
export const storable = (text: string) => Buffer.from(text).toString().replaceAll('\0', '');

/** Reads the head's checks from the forge. It fetches a failed check's log only once. */
export async function readForgeChecks(
  forge: HostedForge,
  pull: CheckedPull,
  { deadlineMs }: Timing,
) {
  const logs = new Map(pull.forgeChecks.map(({ id, outputTail }) => [id, outputTail]));
  const checks: StoredForgeCheck[] = [];
  let failures = 0;
  for (const check of await forge.listChecks(pull.head)) {
    const { id, name, state, url, canRerun, summary = '' } = check;
    const rerunning = pull.forgeChecks.find((each) => each.rerunning && each.id === id);
    if (rerunning && state === 'failed' && msSince(pull.readyTime) < deadlineMs) {
      checks.push(rerunning);
      continue;
    }
    let outputTail = '';
    if (state === 'failed') {
      const brief = summary.slice(0, LONGEST_SUMMARY);
      outputTail = ++failures > MOST_LOGS ? brief : logs.get(id) || (await logOf(forge, check));
    }
    checks.push({
      id,
      name: storable(name),
      state,
      url,
      canRerun,
      outputTail: storable(outputTail),
    });
  }
  return checks;
}

/** A check still counts as failed when its log cannot be read. */
async function logOf(forge: HostedForge, check: ForgeCheck): Promise<string> {
  try {
    return (await forge.readLog(check)) || 'The forge has no log of this check.';
  } catch (error) {
    if (error instanceof ForgeError && ['permission', 'refused'].includes(error.kind)) {
      return `Its log could not be read. ${error.message}`;
    }
    throw error;
  }
}
