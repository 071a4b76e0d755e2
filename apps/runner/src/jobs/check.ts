import type { CheckTask } from '#contracts/dispatcher/v1/job';
import { COMMAND_DEFAULTS, type HolderJob } from './job-kind.js';
import { prepareCommands } from './preparation.js';

/** Runs the project's check command in a clean checkout of one commit. */
export const checkJob = (task: CheckTask): HolderJob => ({
  label: 'check',
  prepare: (context) => prepareCommands(context, task),
  run: {
    ...COMMAND_DEFAULTS,
    title: 'check',
    setupCommand: task.setupCommand,
    command: task.command ? { name: 'check', script: task.command } : undefined,
    defaultSeconds: 45 * 60,
  },
});
