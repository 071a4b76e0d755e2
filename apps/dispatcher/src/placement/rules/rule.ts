import type { Load, Runner } from '../../runners/runner.js';
import type { Candidate } from '../candidates.js';

export interface Wait {
  reason:
    | 'queue'
    | 'no_runner'
    | 'tag'
    | 'program'
    | 'runner_unavailable'
    | 'usage_limit'
    | 'sign_in'
    | 'resource'
    | 'worktree';
  /** One sentence: what the job waits for, and who or what clears it. */
  message: string;
}

/** At least one runner, or the reason why there is none. */
export type RuleResult = Runner[] | Wait;

/** Narrows the runners that the rules before it have left. */
export type Rule = (job: Candidate, runners: Runner[], load: Load) => RuleResult;

export function isWait(result: RuleResult): result is Wait {
  return !Array.isArray(result);
}

export function keep(runners: Runner[], passes: (runner: Runner) => boolean): Runner[] | undefined {
  const left = runners.filter(passes);
  return left.length > 0 ? left : undefined;
}

export function queued({ place }: Candidate, cause: string): Wait {
  return { reason: 'queue', message: `Number ${place} in the queue: ${cause}.` };
}
