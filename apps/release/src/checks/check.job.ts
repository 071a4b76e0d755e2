import { Job, JobState, type JobStatus, Result } from '#contracts/dispatcher/v1/job';
import type { Work } from '../pull-requests/work.js';
import { type CheckRow, isUnderWay } from './check.entity.js';

export const OWNER = 'release';
export const TIME_LIMIT_SECONDS = 45 * 60;

export function checkJobs({ change, pull, checks }: Work): Job[] {
  const { project, card, order, tags } = change;
  return checks.filter(isUnderWay).map(({ id, commit, setupCommand, command }) => {
    const check = { branch: pull.branch, commit, setupCommand, command };
    return Job.create({
      id,
      project,
      card,
      order,
      tags,
      check,
      baseBranch: change.baseBranch ?? undefined,
      timeLimitSeconds: TIME_LIMIT_SECONDS,
    });
  });
}

/** What a job's status says of its check. */
export function checkOfStatus(status: JobStatus): Partial<CheckRow> {
  const startTime = status.startTime ?? null;
  if (status.state !== JobState.ENDED) {
    return { state: status.state === JobState.RUNNING ? 'running' : 'queued', startTime };
  }
  const times = { startTime, endTime: status.endTime ?? new Date() };
  const { result, summary = '', outputTail = '' } = status.outcome ?? {};
  if (result === Result.SUCCEEDED) return { ...times, state: 'passed' };
  if (result === Result.REJECTED) {
    // Only the summary tells that it was the set-up that failed, or that time ran out.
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
