import type { Command } from 'commander';
import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { EXIT_CODES, readResult, recorderCommand, type Result, validateDemo } from '#recorder';
import { wholeNumber } from '../input/values.js';
import { stopSignal } from '../processes/stop-signal.js';
import { print, remark } from '../terminal/output.js';
import { paragraphs } from '../terminal/text.js';

interface Options {
  port?: number;
  freshApp?: boolean;
  out?: string;
}

/** These commands run in a repository's root, and need no server. */
export function addRecordingCommands(group: Command): void {
  const run = group
    .command('run <scenario>')
    .description('record a scenario in this repository; this needs no server')
    .option('--port <n>', 'the value of ${PORT}', wholeNumber(1, 65_535))
    .option('--fresh-app', 'refuse to reuse an app that already answers')
    .option('--out <dir>', "where the video goes (default: in the config's artifactsDir)")
    .action(record);
  const check = group
    .command('validate [scenarios...]')
    .description('check the config and scenarios (default: all in demoflow/); this needs no server')
    .action(validate);

  // Exit code 1 means that a step failed, so a mistyped option must not end with it.
  for (const command of [run, check]) {
    const refuse = command.error.bind(command);
    command.error = (message) => {
      process.exitCode = EXIT_CODES.invalid;
      return refuse(message);
    };
  }
}

async function record(scenario: string, options: Options): Promise<void> {
  const { problem, artifactsDir = '' } = validateDemo('.', scenario);
  process.exitCode = EXIT_CODES.invalid;
  if (problem && !options.out) throw new Error(problem);

  process.exitCode = EXIT_CODES.broken;
  const out = resolve(options.out ?? join(artifactsDir, basename(scenario, '.demo.json')));
  const { command, env } = recorderCommand({ ...options, scenario, out });
  const [program, ...args] = command;
  const recorder = execa(program, args, {
    env,
    reject: false,
    cancelSignal: stopSignal(),
    forceKillAfterDelay: false,
  });
  for await (const line of recorder) remark(line);
  const { stderr, exitCode } = await recorder;
  const result = await readResult(out);
  if (!result || EXIT_CODES[result.status] !== exitCode) {
    const said = /^\w*Error: (.*)/m.exec(stderr)?.[1] ?? 'it was killed';
    throw new Error(`The recorder left no result (${said}); check that ${out} is writable.`);
  }

  for (const warning of result.warnings) remark(`Warning: ${warning}`);
  process.exitCode = exitCode;
  print({ ...result, folder: out }, () => describe(result, out));
  if (result.cause) throw new Error(result.cause);
}

function describe(result: Result, out: string): string {
  const { video, otherFormats, screenshots, failureScreenshot, appLog } = result;
  const files = [video, ...otherFormats, ...screenshots, failureScreenshot];
  const seconds = (result.durationMs / 1000).toFixed(1);
  return paragraphs(
    result.status === 'passed' && `${result.name} passed; its video lasts ${seconds} s.`,
    files.flatMap((file) => (file ? join(out, file) : [])).join('\n'),
    appLog && `The end of the app's log:\n${appLog}`,
  );
}

async function validate(named: string[]): Promise<void> {
  const scenarios = named.length > 0 ? named : await allScenarios();
  const results = [undefined, ...scenarios].map((scenario) => validateDemo('.', scenario));
  // Each scenario repeats what is wrong with the config, or with a fragment that it shares.
  const problems = [...new Set(results.flatMap(({ problem }) => problem ?? []))];
  const warnings = [...new Set(results.flatMap((result) => result.warnings))];
  for (const warning of warnings) remark(`Warning: ${warning}`);
  const valid = ['demoflow.config.json', ...scenarios].filter((_, n) => !results[n]?.problem);
  print({ valid, problems, warnings }, () => valid.map((file) => `${file} is valid.`).join('\n'));
  for (const problem of problems) remark(problem);
  if (problems.length > 0) process.exitCode = EXIT_CODES.invalid;
}

async function allScenarios(): Promise<string[]> {
  const paths = existsSync('demoflow') ? await readdir('demoflow', { recursive: true }) : [];
  return paths
    .filter((path) => path.endsWith('.demo.json'))
    .map((path) => join('demoflow', path))
    .sort();
}
