import { Job, JobState, type JobStatus, Result } from '#contracts/dispatcher/v1/job';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { Peers } from '#service';
import { type CheckEntity, isUnderWay } from './check.entity.js';
import type { CheckedWork } from './checked-work.js';

export const OWNER = 'release';
export const TIME_LIMIT_SECONDS = 45 * 60;

type Placement = Pick<Job, 'project' | 'card' | 'order' | 'tags'> & { baseBranch: string | null };

export function checkJobs({ pull, checks }: CheckedWork, placement: Placement): Job[] {
  const { project, card, order, tags } = placement;
  return checks.filter(isUnderWay).map(({ id, commit, setupCommand, command }) => {
    const check = { branch: pull.branch, commit, setupCommand, command };
    return Job.create({
      id,
      project,
      card,
      order,
      tags,
      check,
      baseBranch: placement.baseBranch ?? undefined,
      timeLimitSeconds: TIME_LIMIT_SECONDS,
    });
  });
}

/** Maps a job's status to the fields of its check. */
export function checkOfStatus(status: JobStatus): Partial<CheckEntity> {
  const refusedHosts = status.progress?.refusedHosts ?? [];
  const progress = { startTime: status.startTime ?? null, refusedHosts };
  if (status.state !== JobState.ENDED) {
    return { ...progress, state: status.state === JobState.RUNNING ? 'running' : 'queued' };
  }
  const times = { ...progress, endTime: status.endTime ?? new Date() };
  const { result, summary = '', outputTail = '' } = status.outcome ?? {};
  if (result === Result.SUCCEEDED) return { ...times, state: 'passed' };
  if (result === Result.REJECTED) {
    // Only the summary says whether the set-up failed or the job timed out.
    return {
      ...times,
      state: 'failed',
      outputTail: `${outputTail.trimEnd()}\n\n${summary}`.trim(),
    };
  }
  const cause = summary || 'Its job was stopped.';
  return {
    ...times,
    state: 'cancelled',
    problem: `The check could not be run, and is tried again: ${cause}`,
  };
}

/** Asks the dispatcher why a queued job has not started. */
export async function waitsOfJob(peers: Peers, project: string, job: string) {
  const queue = peers.client(QueueServiceDefinition);
  return (await queue.explainJobs({ project, jobs: [job] }, { deadlineMs: 5000 })).waits;
}
