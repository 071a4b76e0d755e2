import { GitError } from '#git';
import type { RemoteError } from '../forges/forge-error.js';
import type { ReleaseSettings } from '../settings.js';

/** Short names for the periods in `settings.ts`, which describes them. */
export function readTiming(settings: ReleaseSettings) {
  return {
    pollMs: settings.RELEASE_POLL_MS,
    installPollMs: settings.RELEASE_INSTALL_POLL_MS,
    retryMs: settings.RELEASE_RETRY_MS,
    graceMs: settings.RELEASE_CHECKS_GRACE_MS,
    deadlineMs: settings.RELEASE_CHECKS_DEADLINE_MS,
  };
}

export type Timing = ReturnType<typeof readTiming>;

export const msSince = (time: Date | null) => (time ? Date.now() - time.getTime() : 0);

/** An error that only a person can fix is retried at the polls, to spare the rate limit. */
export function retryDelayOf(error: RemoteError, { pollMs, retryMs }: Timing): number {
  if (error instanceof GitError || error.kind === 'down') return retryMs;
  return error.retryTime ? Math.max(retryMs, error.retryTime.getTime() - Date.now()) : pollMs;
}
