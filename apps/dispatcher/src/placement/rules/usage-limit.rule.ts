import { accountOf, type Runner } from '../../runners/runner.js';
import type { Candidate } from '../candidates.js';
import type { Rule } from './rule.js';

const resetOn = (job: Candidate, runner: Runner) =>
  job.round && job.resets?.[accountOf(job, runner)];

/** Returns undefined if any of these runners is within its limit. */
export function earliestReset(job: Candidate, runners: Runner[]): Date | undefined {
  const earliest = Math.min(...runners.map((runner) => resetOn(job, runner) ?? 0));
  return earliest > 0 ? new Date(earliest) : undefined;
}

export const usageLimit: Rule = (job, runners) => {
  const reset = earliestReset(job, runners);
  if (!reset) return runners.filter((runner) => !resetOn(job, runner));
  const time = `${reset.toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  return {
    reason: 'usage_limit',
    message: `The ${job.round?.program} account has reached its usage limit; the round starts at ${time}, or sooner on a runner with another account.`,
  };
};
