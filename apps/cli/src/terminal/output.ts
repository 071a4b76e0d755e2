import { once } from 'node:events';
import { escapeControls, oneLine, revealColours } from './text.js';

let json = false;

export function useJson(): void {
  json = true;
}

export function wantsJson(): boolean {
  return json;
}

// A closed pipe (as with `head`) or a closed terminal is not an error.
const stdoutClosing = new AbortController();
process.stdout.on('error', () => stdoutClosing.abort());
process.stderr.on('error', () => undefined);

/** Aborted once nobody reads standard output any more. */
export const stdoutClosed = stdoutClosing.signal;

/** All output goes through here, so that no card or agent can inject terminal escape sequences. */
export function write(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(revealColours(escapeControls(text)));
}

/** Backpressure: waits until standard output has drained or has been closed. */
export async function drained(): Promise<void> {
  if (!process.stdout.writableNeedDrain) return;
  await once(process.stdout, 'drain', { signal: stdoutClosed }).catch(() => undefined);
}

/** Prints a command's result: as JSON with --json, otherwise as `describe` renders it. */
export function print<T>(result: T, describe: (result: T) => string): void {
  write(`${json ? JSON.stringify(result, null, 2) : describe(result).trimEnd()}\n`);
}

/** Progress and remarks go to standard error, and leave standard output to the result. */
export function remark(text: string): void {
  write(`${text}\n`, process.stderr);
}

/** A remark that --json leaves out, so that a script sees only problems on standard error. */
export function hint(text: string): void {
  if (!json) remark(text);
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
