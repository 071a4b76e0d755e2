import { stripVTControlCharacters } from 'node:util';
import { Outcome, Result } from '#contracts/dispatcher/v1/job';

export const SUMMARY_BYTES = 16 * 1024;
const TAIL_BYTES = 8 * 1024;

export function outcome(result: Result, summary: string, output = ''): Outcome {
  return Outcome.create({
    result,
    summary: wholeCharacters(Buffer.from(summary).subarray(0, SUMMARY_BYTES)),
    outputTail: endOf(output, TAIL_BYTES),
  });
}

export const STOPPED = outcome(Result.STOPPED, 'Stopped.');

/** This ends the attempt as a usage limit does, and the runner's offer then holds the round back. */
export const signInRefused = (sentence: string): Outcome => ({
  ...outcome(Result.LIMITED, sentence),
  signInRefused: true,
});

/** A round reached a runner before the dispatcher knew that the runner has no working sign-in. */
export class NotSignedIn extends Error {}

/** A Refusal already names its remedy. It is recognised by name, so a holder need not load its class. */
export function failure(error: unknown): Outcome {
  if (error instanceof NotSignedIn) return signInRefused(error.message);
  const { name, message, needsPerson, branchTaken } = error as Error & Partial<Outcome>;
  const remedy = 'look at the runner and run the card again';
  const sentence = name === 'Refusal' ? message : `The runner failed (${message}); ${remedy}.`;
  return { ...outcome(Result.FAILED, sentence), needsPerson: needsPerson === true, branchTaken };
}

/** The end of a command's output, as plain text. */
export function endOf(output: string, bytes: number): string {
  const plain = stripVTControlCharacters(output).replaceAll('\0', '').trim();
  return wholeCharacters(Buffer.from(plain).subarray(-bytes));
}

/** Returns " (the output's last line)" for use in a sentence, or nothing if the output is empty. */
export function lastLineOf(output: string): string {
  const line = endOf(output, TAIL_BYTES)
    .split(/[\r\n]/)
    .at(-1);
  return line ? ` (${line.trim().slice(0, 300)})` : '';
}

function wholeCharacters(bytes: Buffer): string {
  return bytes.toString().replace(/^\uFFFD+|\uFFFD+$/g, '');
}
