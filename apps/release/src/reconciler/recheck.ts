import { listOf } from '#workflow';
import { voidChecks } from '../checks/command-checks.js';
import { storable } from '../checks/forge-checks.js';
import { ForgeError } from '../forges/forge-error.js';
import type { CardWork } from '../pull-requests/card-work.js';
import type { HostedPulls } from '../pull-requests/hosted-pulls.js';

/** Carries out the board's latest recheck. If only the forge's checks failed, only they run again. */
export async function recheck(work: CardWork, hosted?: HostedPulls): Promise<void> {
  const { change, pull, checks } = work;
  const forgeFailed = pull.forgeChecks.some(({ state }) => state === 'failed');
  if (!forgeFailed || checks[0]?.state !== 'passed') voidChecks(work);
  const problem = hosted && forgeFailed ? await rerunOnForge(work, hosted) : undefined;
  pull.recheckProblem = problem ?? null;
  pull.seenRechecks = change.rechecks;
}

/** Returns a sentence on the failed checks that do not run again. */
async function rerunOnForge({ pull }: CardWork, hosted: HostedPulls): Promise<string | undefined> {
  const failed = () => pull.forgeChecks.filter(({ state }) => state === 'failed');
  const names = () => listOf([...new Set(failed().map(({ name }) => name))]);
  const possible = failed().filter(({ canRerun }) => canRerun);
  try {
    if (possible.length > 0) await hosted.ask(async (forge) => forge.rerunChecks?.(possible));
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    const cause = error.isTransient
      ? 'It cannot be asked just now; recheck the card later.'
      : error.message;
    return storable(`The forge did not run ${names()} again. ${cause}`);
  }
  for (const check of possible) {
    Object.assign(check, { state: 'queued', outputTail: '', canRerun: false, rerunning: true });
  }
  // The deadline for the forge's checks starts again.
  if (possible.length > 0) pull.readyTime &&= new Date();
  if (failed().length === 0) return undefined;
  return `Yardmaster cannot run ${names()} again; do that on the forge, and the card follows the result.`;
}
