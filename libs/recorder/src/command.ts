import { packagePath } from '#installation';
import type { RecordingTools } from './tools.js';

export interface Recording {
  /** The scenario's path, from the repository's root. */
  scenario: string;
  /** The folder for result.json and the files that it names. */
  out: string;
  port?: number;
  /** An app that already answers is an error, instead of being reused. */
  freshApp?: boolean;
  /** If these are unset, the recorder finds the tools itself. */
  tools?: RecordingTools;
  /** Names of variables whose values are masked, beside those that the scenario types. */
  secretNames?: string[];
}

/**
 * How to record: run `command` in the repository's root, with `env` and the secrets added to the
 * environment. It prints a line for each step, writes result.json and exits with one of
 * `EXIT_CODES`. After SIGTERM it needs up to ten seconds to stop what it started.
 */
export function recorderCommand(recording: Recording): {
  command: [string, ...string[]];
  env: Record<string, string>;
} {
  const { scenario, out, port, freshApp, tools, secretNames = [] } = recording;
  return {
    command: [
      process.execPath,
      packagePath('dist/libs/recorder/src/main.js'),
      `--out=${out}`,
      ...(port ? [`--port=${port}`] : []),
      ...(freshApp ? ['--fresh-app'] : []),
      '--',
      scenario,
    ],
    env: {
      YARDMASTER_DEMO_SECRETS: secretNames.join(','),
      ...(tools && { YARDMASTER_CHROMIUM: tools.chromium, YARDMASTER_FFMPEG: tools.ffmpeg }),
    },
  };
}
