import { randomUUID } from 'node:crypto';
import { Check } from '#contracts/release/v1/pull_request';
import type { CheckRun, CheckSettingsEntity } from './check.entity.js';

const LONGEST_PAUSE_MS = 10 * 60_000;

export function newRun(settings: CheckSettingsEntity, commit: string): CheckRun {
  return {
    ...settings,
    id: randomUUID(),
    commit,
    state: 'queued',
    outputTail: '',
    problem: null,
    refusedHosts: [],
    hostRefused: false,
    startTime: null,
    endTime: null,
  };
}

/** Whether a run counts under these settings. Hosts matter only if it failed after a refusal. */
export function isCurrent(run: CheckRun, settings: CheckSettingsEntity): boolean {
  const refused = run.hostRefused || (run.state === 'failed' && run.refusedHosts.length > 0);
  return (
    run.command === settings.command &&
    run.setupCommand === settings.setupCommand &&
    run.environment === settings.environment &&
    (!refused || run.hosts === settings.hosts)
  );
}

/** Whether a run is under way, or has ended as another try would. */
export const stands = ({ state, hostRefused }: CheckRun) => state !== 'cancelled' || hostRefused;

/** Exponential backoff: the pause doubles with each try that could not be run. */
export function pauseLeft(tries: CheckRun[], firstPauseMs: number): number {
  const [last, ...earlier] = tries.filter(({ problem }) => problem);
  if (!last?.endTime) return 0;
  const pauseMs = Math.min(firstPauseMs * 2 ** earlier.length, LONGEST_PAUSE_MS);
  return last.endTime.getTime() + pauseMs - Date.now();
}

export function checkMessage(run: CheckRun): Check {
  return Check.create({
    ...run,
    name: run.command,
    startTime: run.startTime ?? undefined,
    endTime: run.endTime ?? undefined,
  });
}
