import { SUMMARY_BYTES } from '../outcomes.js';
import type { Confinement } from '../sandbox/sandbox.js';
import { whenAborted } from '../signals.js';
import { ProcessTree } from './process-tree.js';
import type { Spool } from './spool.js';

/** This is more than an outcome keeps, so a secret that is cut in two at the start never gets there. */
const KEPT_CHARACTERS = 4 * SUMMARY_BYTES;

export interface CommandResult {
  /** Unset if the command was ended from outside. */
  exitCode?: number;
  /** The end of its output, not yet masked. */
  output: string;
}

interface CommandOptions {
  /** Without this, the output stays out of the transcript. */
  spool?: Spool;
  signal: AbortSignal;
  input?: string;
  /** This is called once, when the command starts, and before any of its output is spooled. */
  onStart?: () => void;
}

/** Runs a command until it exits or the signal comes, and leaves no process of it behind. */
export async function runCommand(
  argv: string[],
  confinement: Confinement,
  { spool, signal, input, onStart }: CommandOptions,
): Promise<CommandResult> {
  const start = () => {
    onStart?.();
    onStart = undefined;
  };
  const tree = new ProcessTree(argv, confinement, start);
  let output = '';
  for (const stream of [tree.stdout, tree.stderr]) {
    stream.setEncoding('utf8').on('data', (piece: string) => {
      start();
      output = (output + piece).slice(-KEPT_CHARACTERS);
      spool?.stream('output', piece);
    });
  }
  tree.stdin.end(input);
  const exitCode = await Promise.race([tree.exited, whenAborted(signal)]);
  await tree.end();
  return { exitCode, output };
}
