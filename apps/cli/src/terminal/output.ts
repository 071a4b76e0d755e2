import { once } from 'node:events';
import { revealColours } from './colour.js';
import { escapeControls, oneLine } from './text.js';

let json = false;

export function useJson(): void {
  json = true;
}

export function wantsJson(): boolean {
  return json;
}

// A reader that has had enough, as `head` does, is no failure. Nor is a terminal that has closed.
const readerLeft = new AbortController();
process.stdout.on('error', () => readerLeft.abort());
process.stderr.on('error', () => undefined);

/** Aborted once nobody reads standard output any more. */
export const unread = readerLeft.signal;

/** Everything goes out through here, so no card and no agent can give the terminal orders. */
export function write(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(revealColours(escapeControls(text)));
}

/** Holds a long stream back until standard output has room, or has lost its reader. */
export async function drained(): Promise<void> {
  if (!process.stdout.writableNeedDrain) return;
  await once(process.stdout, 'drain', { signal: unread }).catch(() => undefined);
}

/** Prints a command's result: as it is with --json, else as described for people. */
export function print<T>(result: T, describe: (result: T) => string): void {
  write(`${json ? JSON.stringify(result, null, 2) : describe(result).trimEnd()}\n`);
}

/** Progress and remarks go to standard error, and leave standard output to the result. */
export function remark(text: string): void {
  write(`${text}\n`, process.stderr);
}

export function sentenceOf(error: unknown): string {
  return oneLine(error instanceof Error ? error.message : String(error));
}

export function fail(error: unknown): void {
  remark(sentenceOf(error));
  if (process.env.YARDMASTER_LOG_LEVEL === 'debug' && error instanceof Error) {
    remark(error.stack ?? '');
  }
  process.exitCode ||= 1;
}
