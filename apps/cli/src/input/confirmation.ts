import { createInterface } from 'node:readline/promises';
import { Refusal } from '#refusal';
import { remark } from '../terminal/output.js';
import { oneLine } from '../terminal/text.js';

export const YES = ['--yes', 'go on without asking, whatever is still open'] as const;

export async function prompt(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D close the prompt without an answer.
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  try {
    return await Promise.race([terminal.question(question).catch(() => ''), closed]);
  } finally {
    terminal.close();
  }
}

/** Sends a request that may need confirming. On a terminal it asks; in a script it refuses. */
export async function confirming<Result>(
  { yes = false }: { yes?: boolean },
  send: (confirmed: boolean) => Promise<Result>,
): Promise<Result> {
  try {
    return await send(yes);
  } catch (error) {
    if (!(error instanceof Refusal) || error.reason !== 'UNCONFIRMED') throw error;
    if (!process.stdin.isTTY) {
      throw new Refusal(error.code, error.reason, error.message.replace(/\.$/, ', with --yes.'));
    }
    remark(oneLine(error.message));
    if (/^y(es)?$/i.test((await prompt('Go on? [y/N] ')).trim())) return send(true);
    throw new Refusal(error.code, error.reason, 'Nothing was changed.');
  }
}
