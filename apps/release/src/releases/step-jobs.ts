import { Job, JobState, type JobStatus, Result } from '#contracts/dispatcher/v1/job';
import type { Release, Step } from '#contracts/release/v1/release';
import { deliveryOf, isUnderWay, STEP_LIMIT_SECONDS } from './release-state.js';

/** Checks have another owner, so that each keeps its own set of wanted jobs for a card. */
export const OWNER = 'delivery';

/** The card under which a release's jobs run and its judge's round is held. */
export const leadCardOf = ({ cards }: Release) => cards.at(-1)?.card ?? '';

export function stepJobs(release: Release, setupCommand: string): Job[] {
  const { project, version, commit, previousVersion, previousCommit, steps } = release;
  const variables = {
    YARDMASTER_VERSION: version,
    YARDMASTER_COMMIT: commit,
    YARDMASTER_PREVIOUS_VERSION: previousVersion,
    YARDMASTER_PREVIOUS_COMMIT: previousCommit,
  };
  return steps
    .filter((step) => step.command && isUnderWay(step))
    .map(({ id, kind, command }) =>
      Job.create({
        id,
        project,
        card: leadCardOf(release),
        tags: deliveryOf(release).tags.map((name) => ({ name, source: 'the delivery settings' })),
        timeLimitSeconds: STEP_LIMIT_SECONDS,
        // An exclusive job outlasts a silent runner, and the next waits until it has really ended.
        exclusive: kind === 'smoke' ? undefined : `the production of ${project}`,
        deploy: { step: kind, commit, setupCommand, command, variables },
      }),
    );
}

/** Maps a job's status to the fields of its step. */
export function stepOfStatus({ state, outcome, startTime, endTime }: JobStatus): Partial<Step> {
  if (state !== JobState.ENDED) {
    return { state: state === JobState.RUNNING ? 'running' : 'queued', startTime };
  }
  const { result, summary = '', outputTail = '', hostRefused = false } = outcome ?? {};
  const end = { startTime, endTime: endTime ?? new Date(), summary };
  if (result === Result.SUCCEEDED) return { ...end, state: 'succeeded' };
  return {
    ...end,
    outputTail,
    hostRefused,
    state: result === Result.REJECTED ? 'failed' : 'unknown',
  };
}
