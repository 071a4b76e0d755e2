import { Job, JobState, type JobStatus, Result } from '#contracts/dispatcher/v1/job';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { Peers } from '#service';
import { listOf } from '#workflow';
import { type CheckRun, isUnderWay } from './check.entity.js';
import type { CheckedWork } from './checked-work.js';

export const OWNER = 'release';
export const TIME_LIMIT_SECONDS = 45 * 60;

type Placement = Pick<Job, 'project' | 'card' | 'order' | 'tags'> & { baseBranch: string | null };

export function checkJobs({ pull, checks }: CheckedWork, placement: Placement): Job[] {
  return checks.filter(isUnderWay).map((check) => checkJob(check, pull.branch, placement));
}

export function checkJob(run: CheckRun, branch: string, placement: Placement): Job {
  const { id, commit, setupCommand, command } = run;
  const { project, card, order, tags, baseBranch } = placement;
  return Job.create({
    ...{ id, project, card, order, tags },
    check: { branch, commit, setupCommand, command },
    baseBranch: baseBranch ?? undefined,
    timeLimitSeconds: TIME_LIMIT_SECONDS,
  });
}

/** Maps a job's status to the fields of its check. */
export function checkOfStatus(status: JobStatus, subject = 'The check'): Partial<CheckRun> {
  const refusedHosts = status.progress?.refusedHosts ?? [];
  const progress = { startTime: status.startTime ?? null, refusedHosts };
  if (status.state !== JobState.ENDED) {
    return { ...progress, state: status.state === JobState.RUNNING ? 'running' : 'queued' };
  }
  const times = { ...progress, endTime: status.endTime ?? new Date() };
  const { result, summary = '', outputTail = '', hostRefused } = status.outcome ?? {};
  if (result === Result.SUCCEEDED) return { ...times, state: 'passed' };
  if (result === Result.REJECTED) {
    // Only the summary says whether the set-up failed or the job timed out.
    return {
      ...times,
      state: 'failed',
      outputTail: `${outputTail.trimEnd()}\n\n${summary}`.trim(),
    };
  }
  if (hostRefused) {
    const problem = refusedSentence(subject, status, 'it then runs again by itself');
    return { ...times, state: 'cancelled', hostRefused, outputTail, problem };
  }
  const cause = summary || 'Its job was stopped.';
  return {
    ...times,
    state: 'cancelled',
    problem: `${subject} could not be run, and is tried again: ${cause}`,
  };
}

/** Names the hosts that a failed job was refused, and who decides on them. */
export function refusedSentence(subject: string, { project, progress }: JobStatus, next: string) {
  const entries = progress?.refusedHosts.map(({ entry }) => entry) ?? [];
  const [hosts, which] = [listOf(entries) || 'a host', entries.length > 1 ? 'each' : 'that'];
  // A job chooses the names that it asks for, so none goes into a command that people may paste.
  return `${subject} failed after it was refused ${hosts}; an owner allows ${which} with \`yardmaster project set ${project} --allow-host HOST\` or denies it, and ${next}.`;
}

/** Asks the dispatcher why a queued job has not started. */
export async function waitsOfJob(peers: Peers, project: string, job: string) {
  const queue = peers.client(QueueServiceDefinition);
  return (await queue.explainJobs({ project, jobs: [job] }, { deadlineMs: 5000 })).waits;
}
