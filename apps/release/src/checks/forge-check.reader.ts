import { type ForgeCheck, ForgeError, type HostedForge } from '../forges/forge.js';
import type { PullRequestRow, ReadCheck } from '../pull-requests/pull-request.entity.js';

/** A fix round needs the first few, and each costs a request or two. */
const MOST_LOGS = 5;
const LONGEST_SUMMARY = 1000;

/** Postgres stores neither a NUL nor half of a surrogate pair in JSON. */
export const storable = (text: string) => Buffer.from(text).toString().replaceAll('\0', '');

/** The head's checks on the forge. A failed one's log is fetched once. */
export async function readForgeChecks(forge: HostedForge, pull: PullRequestRow) {
  const logs = new Map(pull.forgeChecks.map(({ id, outputTail }) => [id, outputTail]));
  const checks: ReadCheck[] = [];
  let failures = 0;
  for (const check of await forge.listChecks(pull.head)) {
    const { id, name, state, url, summary = '' } = check;
    let outputTail = '';
    if (state === 'failed') {
      const brief = summary.slice(0, LONGEST_SUMMARY);
      outputTail = ++failures > MOST_LOGS ? brief : logs.get(id) || (await logOf(forge, check));
    }
    checks.push({ id, name: storable(name), state, url, outputTail: storable(outputTail) });
  }
  return checks;
}

/** A log that may not be read leaves the check just as red. */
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
