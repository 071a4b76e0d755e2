import type { Command } from 'commander';
import { setTimeout as pause } from 'node:timers/promises';
import type { TranscriptEvent } from '#contracts/fleet/v1/transcript';
import { type Trial, TrialServiceDefinition } from '#contracts/release/v1/trial';
import { isOutage } from '#rpc';
import { client } from '../api/client.js';
import { TranscriptReader } from '../cards/transcript-reader.js';
import { TextTranscript } from '../cards/transcript.view.js';
import { print, remark, wantsJson } from '../terminal/output.js';
import { oneLine, paint, paragraphs, plainOutput, shortCommit } from '../terminal/text.js';

const POLL_MS = 400;
/** With --json, only this much of the end of the log is kept. */
const LOG_CHARACTERS = 1_000_000;

const trials = () => client(TrialServiceDefinition);
const isOver = ({ state }: Trial) => state !== 'queued' && state !== 'running';

export function addTryCommand(group: Command): void {
  group
    .command('try <key>')
    .description('run the install, set-up and check commands on the base branch, in a sandbox')
    .action(tryProject);
}

async function tryProject(project: string): Promise<void> {
  const started = await trials().startTrial({ project });
  const view = new TextTranscript();
  let log = '';
  const keep = ({ output = '', notice }: TranscriptEvent) => {
    log = `${log}${notice ? `[yardmaster] ${notice}\n` : output}`.slice(-LOG_CHARACTERS);
  };
  const reader = new TranscriptReader(
    started.card,
    started.id,
    wantsJson() ? keep : (event) => view.show(event),
  );

  // A second Ctrl-C finds no listener, and ends the program at once.
  const stop = () =>
    void trials()
      .stopTrial(started)
      .catch(() => process.exit(1));
  process.once('SIGINT', stop);
  const over = new AbortController();
  const [trial] = await Promise.all([
    untilOver(started, over.signal).finally(() => over.abort()),
    reader.follow(over.signal).catch((error: unknown) => {
      over.abort();
      throw error;
    }),
  ]).finally(() => process.off('SIGINT', stop));
  await reader.read();

  if (!wantsJson()) view.block('');
  print({ ...trial, log: plainOutput(log) }, resultOf);
  if (trial.state !== 'passed') process.exitCode = 1;
}

async function untilOver(started: Trial, signal: AbortSignal): Promise<Trial> {
  let trial = started;
  for (let said = ''; !isOver(trial);) {
    await pause(POLL_MS, undefined, { signal });
    trial = await trials()
      .getTrial({ project: trial.project, id: trial.id })
      .catch((error: unknown) => {
        if (!isOutage(error)) throw error;
        return { ...trial, waiting: 'The server cannot be reached; waiting for it.' };
      });
    if (trial.waiting && trial.waiting !== said) remark(oneLine(trial.waiting));
    said = trial.waiting;
  }
  return trial;
}

function resultOf({ project, state, commit, findings }: Trial): string {
  const where = commit ? ` at ${shortCommit(commit)}` : '';
  const verdict =
    state === 'passed'
      ? paint(`The trial of ${project} passed${where}.`, 'green')
      : paint(
          `The trial of ${project} ${state === 'failed' ? `failed${where}` : 'did not finish'}.`,
          'yellow',
        );
  return paragraphs(verdict, findings.map((finding) => `- ${oneLine(finding)}`).join('\n'));
}
