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

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
