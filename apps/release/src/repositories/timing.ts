import { GitError } from '#git';
import type { RemoteError } from '../forges/forge-error.js';
import type { ReleaseSettings } from '../settings.js';

export function readTiming(settings: ReleaseSettings) {
  return {
    /** How often the repository is asked what people have pushed or merged by hand. */
    pollMs: settings.RELEASE_POLL_MS,
    /** How soon what was refused or could not be done is tried again. */
    retryMs: settings.RELEASE_RETRY_MS,
    /** How long a forge is given to start a head's checks. */
    graceMs: settings.RELEASE_CHECKS_GRACE_MS,
    /** How long an expected check may take to appear, and a forge may hold up the train. */
    deadlineMs: settings.RELEASE_CHECKS_DEADLINE_MS,
  };
}

export type Timing = ReturnType<typeof readTiming>;

export const msSince = (time: Date | null) => (time ? Date.now() - time.getTime() : 0);

/** What only a person can put right is tried at the polls, so that it uses up no rate limit. */
export function retryDelayOf(fault: RemoteError, { pollMs, retryMs }: Timing): number {
  if (fault instanceof GitError || fault.kind === 'down') return retryMs;
  return fault.retryTime ? Math.max(retryMs, fault.retryTime.getTime() - Date.now()) : pollMs;
}
