import { type Job, Result } from '#contracts/dispatcher/v1/job';
import { outcome } from '../outcomes.js';
import { cleanupJob } from './cleanup.js';
import { checkJob, deployJob, installJob } from './commands.js';
import { demoJob } from './demo.js';
import type { JobKind } from './job-kind.js';
import { roundJob } from './round.js';
import { trialJob } from './trial.js';

/** Every kind of job. The first row that matches counts, and nothing else asks for a job's kind. */
const JOB_KINDS: ((job: Job) => JobKind | undefined)[] = [
  ({ round, worktree }) => round && roundJob(round, worktree),
  ({ check }) => (check?.trial ? trialJob(check) : undefined),
  ({ check }) => (check?.installOnly ? installJob() : undefined),
  ({ check }) => check && checkJob(check),
  ({ deploy }) => deploy && deployJob(deploy),
  ({ demo }) => demo && demoJob(demo),
  ({ cleanup, worktree }) => cleanup && cleanupJob(worktree),
];

const UNKNOWN = outcome(Result.FAILED, 'The runner does not know this kind of job; upgrade it.');

export function kindOf(job: Job): JobKind {
  const kind = JOB_KINDS.map((row) => row(job)).find(Boolean);
  return kind ?? { label: 'unknown', run: () => Promise.resolve(UNKNOWN) };
}
