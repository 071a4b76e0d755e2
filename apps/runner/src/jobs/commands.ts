import { type CheckTask, type DeployTask, Result } from '#contracts/dispatcher/v1/job';
import { COMMAND_DEFAULTS, type HolderJob } from './job-kind.js';
import { prepareCommands } from './preparation.js';

/** Runs the project's check command in a clean checkout of one commit. */
export const checkJob = (task: CheckTask): HolderJob => ({
  label: 'check',
  prepare: (context) => prepareCommands(context, task, { defaults: { CI: 'true' } }),
  run: {
    ...COMMAND_DEFAULTS,
    title: 'check',
    setupCommand: task.setupCommand,
    command: task.command ? { name: 'check', script: task.command } : undefined,
    defaultSeconds: 45 * 60,
  },
});

/** Runs the install on the base branch, so that the next job finds its result kept. */
export const installJob = (): HolderJob => ({
  label: 'install',
  async prepare(context) {
    const { install, ...prepared } = await prepareCommands(context, {}, {});
    // Without a sandbox no result is kept, so there is nothing to do ahead.
    return { ...prepared, install: install?.kept && install, files: [], services: [] };
  },
  run: { ...COMMAND_DEFAULTS, title: 'install', setupCommand: '', installOnly: true },
});

/** Runs a release's deploy, smoke or rollback command in a clean checkout of its commit. */
export const deployJob = (task: DeployTask): HolderJob => ({
  label: task.step,
  prepare: (context) => prepareCommands(context, task, { env: task.variables }),
  run: {
    ...COMMAND_DEFAULTS,
    title: `${task.step} command`,
    setupCommand: task.setupCommand,
    command: { name: task.step, script: task.command },
    // Nobody knows how far a deploy had come when it was cut off.
    timeoutResult: Result.FAILED,
  },
});
