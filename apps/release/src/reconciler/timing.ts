import type { Settings } from '#service';

export function readTiming(settings: Settings) {
  return {
    /** How often the repository is asked what people have pushed or merged by hand. */
    pollMs: settings.period('RELEASE_POLL', 30_000),
    /** How soon what was refused or could not be done is tried again. */
    retryMs: settings.period('RELEASE_RETRY', 5000),
    /** How long a forge is given to start a head's checks. */
    graceMs: settings.period('RELEASE_CHECKS_GRACE', 30_000),
    /** How long an expected check may take to appear, and a forge may hold up the train. */
    deadlineMs: settings.period('RELEASE_CHECKS_DEADLINE', 45 * 60_000),
  };
}

export type Timing = ReturnType<typeof readTiming>;

export const msSince = (time: Date | null) => (time ? Date.now() - time.getTime() : 0);
