import { randomUUID } from 'node:crypto';
import { type CheckEntity, type CheckSettingsEntity, isUnderWay } from './check.entity.js';
import type { CheckedWork, ChecksState } from './checked-work.js';

const LONGEST_PAUSE_MS = 10 * 60_000;

/**
 * Cancels outdated checks, queues the one that is due, and sets `checksState`. Nothing is green
 * until the project's `settings` have arrived. Returns the remaining backoff of a check, if any.
 */
export function reconcileChecks(
  work: CheckedWork,
  settings: CheckSettingsEntity | null,
  firstPauseMs: number,
) {
  const { pull } = work;
  const matching = work.checks.filter(
    ({ commit, command, setupCommand }) =>
      commit === pull.head &&
      command === settings?.command &&
      setupCommand === settings.setupCommand,
  );
  const wanted = pull.state === 'open' ? matching : [];
  for (const check of work.checks) {
    if (isUnderWay(check) && !wanted.includes(check)) check.state = 'cancelled';
  }

  const current = matching.find(({ state }) => state !== 'cancelled');
  pull.checksState = settings?.command === '' ? 'none' : stateOf(current);
  if (current || !settings?.command || pull.state !== 'open' || pull.blockingProblem)
    return undefined;

  const pauseMs = pauseLeft(matching, firstPauseMs);
  if (pauseMs > 0) return pauseMs;
  work.checks.unshift(newCheck(work, settings));
  return undefined;
}

/** Says why the head's check could not be run, until a retry starts running. */
export function checkProblem({ pull, checks }: CheckedWork): string | undefined {
  if (pull.state !== 'open' || pull.checksState !== 'pending') return undefined;
  const latest = checks.find(({ commit, state }) => commit === pull.head && state !== 'queued');
  return latest?.problem ?? undefined;
}

function stateOf(check?: CheckEntity): ChecksState {
  return check?.state === 'passed' || check?.state === 'failed' ? check.state : 'pending';
}

/** Exponential backoff: the pause doubles with each try that could not be run. */
function pauseLeft(tries: CheckEntity[], firstPauseMs: number): number {
  const [last, ...earlier] = tries.filter(({ problem }) => problem);
  if (!last?.endTime) return 0;
  const pauseMs = Math.min(firstPauseMs * 2 ** earlier.length, LONGEST_PAUSE_MS);
  return last.endTime.getTime() + pauseMs - Date.now();
}

function newCheck({ pull, checks }: CheckedWork, settings: CheckSettingsEntity): CheckEntity {
  return {
    ...settings,
    id: randomUUID(),
    pullRequest: pull.number,
    card: pull.card,
    ordinal: checks.length + 1,
    commit: pull.head,
    state: 'queued',
    outputTail: '',
    problem: null,
    refusedHosts: [],
    startTime: null,
    endTime: null,
  };
}
