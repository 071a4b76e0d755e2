import { setTimeout as sleep } from 'node:timers/promises';
import type { Attempts } from './attempts/attempts.js';
import type { DiskManager } from './disk-manager.js';
import type { RunnerContext } from './runner-context.js';

/** Saving needs the server, which may be gone for good. The chart's grace period allows for this. */
const SAVING_MS = 90_000;

const within = (ms: number, work: Promise<unknown>) =>
  Promise.race([work.then(() => true), sleep(ms, false, { ref: false })]);

/**
 * Drains a runner whose disk will not outlast it. Jobs that outlast the drain are fenced, all work
 * that has not been pushed is saved, and the runner leaves the fleet.
 */
export async function drainEphemeral(
  drained: Promise<void>,
  { settings, gateway, logger }: RunnerContext,
  attempts: Attempts,
  disk: DiskManager,
): Promise<void> {
  if (!(await within(settings.drainSeconds * 1000, drained))) {
    logger.warn('The drain is over; unfinished jobs are saved, and start again elsewhere');
    attempts.fenceAll();
  }
  const saving = attempts.finished().then(() => disk.clearAll());
  if (!(await within(SAVING_MS, saving))) logger.error('There was no time to save every worktree');
  await gateway.fleet
    .leaveFleet({})
    .catch((err: unknown) => logger.warn({ err }, 'The fleet will forget this runner in time'));
}
