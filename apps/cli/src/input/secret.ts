import { createInterface } from 'node:readline';
import { readTextFile } from './text-file.js';

const LARGEST_BYTES = 16 * 1024;

/** Lines of one paste arrive within this time of each other. */
const PASTE_MS = 50;

/** Reads a value at a terminal without showing it, or else reads standard input. */
export async function readSecret(question: string): Promise<string> {
  if (!process.stdin.isTTY) return readTextFile('-', LARGEST_BYTES);
  // With no output, readline switches the terminal's echo off and shows nothing itself.
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  process.stderr.write(question);
  // A token that was copied from a narrow terminal has line breaks, and its first line is no key.
  const lines: string[] = [];
  let pause: NodeJS.Timeout | undefined;
  for await (const line of terminal) {
    lines.push(line);
    clearTimeout(pause);
    pause = setTimeout(() => {
      lines.push(terminal.line);
      terminal.close();
    }, PASTE_MS);
  }
  process.stderr.write('\n');
  return lines.join('\n');
}
