import { randomUUID } from 'node:crypto';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
export type Tone = keyof typeof CODES;

/** Stands for an escape until the text is written. No card can hold it, for nobody can guess it. */
const MARK = randomUUID();

export function paint(text: string, tone: Tone | undefined): string {
  const { NO_COLOR, TERM } = process.env;
  if (!tone || !text || !process.stdout.isTTY || NO_COLOR || TERM === 'dumb') return text;
  return `${MARK}${CODES[tone]}m${text}${MARK}0m`;
}

export function revealColours(text: string): string {
  return text.replaceAll(MARK, '\u001b[');
}
