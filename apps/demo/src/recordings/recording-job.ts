import type { Change } from '#contracts/board/v1/change';
import { type DemoTask, Job, JobState, type JobStatus, Result } from '#contracts/dispatcher/v1/job';
import type { DemoEntity } from './demo.entity.js';

export const OWNER = 'demo';
const TIME_LIMIT_SECONDS = 15 * 60;

export function recordingJob(id: string, change: Change, task: Omit<DemoTask, 'branch'>): Job {
  const { project, card, order, tags, branch, baseBranch } = change;
  const demo = { ...task, branch };
  return Job.create({
    id,
    project,
    card,
    order,
    tags,
    baseBranch,
    demo,
    timeLimitSeconds: TIME_LIMIT_SECONDS,
  });
}

/** Maps a job's status to its demo's fields. */
export function demoOfStatus({ state, outcome }: JobStatus): Partial<DemoEntity> {
  if (state === JobState.RUNNING) return { state: 'recording' };
  if (state !== JobState.ENDED) return { state: 'waiting' };
  if (outcome?.result === Result.SUCCEEDED) return { state: 'recorded' };
  const message = outcome?.summary || 'The recording was stopped.';
  return { state: 'failed', message, logTail: outcome?.outputTail ?? '' };
}
