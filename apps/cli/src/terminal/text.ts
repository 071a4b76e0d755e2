import { stripVTControlCharacters } from 'node:util';

/** What a terminal would obey, tabs and newlines aside, and what reorders the text around it. */
const CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Spells control characters out as JSON does, so that it also leaves a JSON text's meaning alone. */
export function escapeControls(text: string): string {
  return text.replace(CONTROLS, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** What a program printed for a terminal, less its colours and with each redraw on its own line. */
export function plainOutput(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, '\n');
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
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

/** In the local time zone. Swedish is the locale that writes dates as ISO 8601 does. */
export function localTime(time: Date | undefined): string {
  return time?.toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' }) ?? '';
}

type Cell = string | number | false | undefined;

/** One line a row, in aligned columns. */
export function table(rows: Cell[][]): string {
  const texts = rows.map((row) =>
    row.map((cell) => (cell === false ? '' : oneLine(`${cell ?? ''}`))),
  );
  const widths = texts.reduce<number[]>(
    (widest, row) => row.map((cell, column) => Math.max(cell.length, widest[column] ?? 0)),
    [],
  );
  const align = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
  return texts.map((row) => align(row).join('  ').trimEnd()).join('\n');
}

/** Labelled values, less those that are empty. */
export function facts(values: Record<string, Cell>): string {
  return table(Object.entries(values).filter(([, value]) => value));
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
