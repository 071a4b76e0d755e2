import { isCurrent, newRun, pauseLeft, stands } from './check-runs.js';
import { type CheckEntity, type CheckSettingsEntity, isUnderWay } from './check.entity.js';
import type { CheckedWork, ChecksState } from './checked-work.js';

/**
 * Cancels outdated checks, queues the one that is due, and sets `checksState`. Nothing is green
 * until the project's `settings` have arrived. Returns the remaining backoff of a check, if any.
 */
export function reconcileChecks(
  work: CheckedWork,
  settings: CheckSettingsEntity | null,
  firstPauseMs: number,
) {
  const { pull, checks } = work;
  const tries = settings ? checksOfHead(work).filter((check) => isCurrent(check, settings)) : [];
  const wanted = pull.state === 'open' ? tries : [];
  for (const check of checks) {
    if (isUnderWay(check) && !wanted.includes(check)) check.state = 'cancelled';
  }

  const current = currentCheck(work, settings);
  pull.checksState = settings?.command === '' ? 'none' : stateOf(current);
  if (current || !settings?.command || pull.state !== 'open' || pull.blockingProblem)
    return undefined;

  const pauseMs = pauseLeft(tries, firstPauseMs);
  if (pauseMs > 0) return pauseMs;
  const place = { pullRequest: pull.number, card: pull.card, ordinal: checks.length + 1 };
  checks.unshift({ ...newRun(settings, pull.head), ...place });
  return undefined;
}

/** The head's checks since the last recheck, the latest first. */
export function checksOfHead({ pull, checks }: CheckedWork): CheckEntity[] {
  return checks.filter(({ commit, ordinal }) => commit === pull.head && ordinal > pull.checksAfter);
}

/** Only the latest result counts, so a return to earlier settings cannot hide a later failure. */
export function currentCheck(work: CheckedWork, settings: CheckSettingsEntity | null) {
  const latest = checksOfHead(work).find(stands);
  return latest && settings && isCurrent(latest, settings) ? latest : undefined;
}

/** Voids the checks that have ended, so that the head gets a new one. */
export function voidChecks({ pull, checks }: CheckedWork): void {
  pull.checksAfter = checks.find((check) => !isUnderWay(check))?.ordinal ?? 0;
}

/** Returns the head's check that could not be run, until a retry starts running. */
export function checkWithProblem(work: CheckedWork): CheckEntity | undefined {
  if (work.pull.state !== 'open' || work.pull.checksState !== 'pending') return undefined;
  const checks = checksOfHead(work);
  const latest = checks.find(({ state }) => state !== 'queued');
  // A check that follows a refused one shows that an owner has acted.
  return latest?.problem && (!latest.hostRefused || latest === checks[0]) ? latest : undefined;
}

export const checkProblem = (work: CheckedWork) => checkWithProblem(work)?.problem ?? undefined;

function stateOf(check?: CheckEntity): ChecksState {
  return check?.state === 'passed' || check?.state === 'failed' ? check.state : 'pending';
}
