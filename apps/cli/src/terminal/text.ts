import { stripVTControlCharacters } from 'node:util';
import { randomUUID } from 'node:crypto';

/** Control characters other than tab and newline, and the bidirectional overrides. */
const CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Escapes control characters as JSON does, so that JSON text keeps its meaning. */
export function escapeControls(text: string): string {
  return text.replace(CONTROLS, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Strips colours from a program's terminal output, and puts each redraw on its own line. */
export function plainOutput(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, '\n');
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function truncate(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

export function indent(text: string): string {
  return text.trimEnd().replace(/^(?=.)/gm, '  ');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function shortCommit(commit = ''): string {
  return commit.slice(0, 8);
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
export type Tone = keyof typeof CODES;

/** Stands in for the escape character until output. It is random, so that no card contains it. */
const MARK = randomUUID();

export function paint(text: string, tone: Tone | undefined): string {
  const { NO_COLOR, TERM } = process.env;
  if (!tone || !text || !process.stdout.isTTY || NO_COLOR || TERM === 'dumb') return text;
  return `${MARK}${CODES[tone]}m${text}${MARK}0m`;
}

export function revealColours(text: string): string {
  return text.replaceAll(MARK, '\u001b[');
}
