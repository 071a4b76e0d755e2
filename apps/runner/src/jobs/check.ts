import type { CheckTask } from '#contracts/dispatcher/v1/job';
import { COMMAND_DEFAULTS, type HolderJob } from './job-kind.js';
import { confine, prepareCheckout, throwawayClone } from './preparation.js';

/** Runs the project's check command in a clean checkout of one commit. */
export const checkJob = (task: CheckTask): HolderJob => ({
  label: 'check',
  async prepare(context) {
    const ready = await prepareCheckout(context, throwawayClone(context, task));
    return { ...ready, shell: confine(context, ready.variables) };
  },
  run: {
    ...COMMAND_DEFAULTS,
    title: 'check',
    setupCommand: task.setupCommand,
    command: task.command ? { name: 'check', script: task.command } : undefined,
    defaultSeconds: 45 * 60,
  },
});
