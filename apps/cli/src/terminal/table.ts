import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { escapeControls, oneLine, paint, type Tone } from './text.js';
import { relativeTime } from './time.js';

export interface Toned {
  text: string;
  tone?: Tone;
}
export type Cell = string | number | Date | Toned | false | undefined;

const GAP = '  ';
/** These columns are left free, so that a table still fits once it is indented. */
const MARGIN = 2;
/** Prose is not squeezed below this, and a word up to the length of an id is not broken. */
const NARROWEST_PROSE = 20;
const LONGEST_WHOLE_WORD = 36;

/**
 * Aligned columns, under a heading if the first row is in capitals. Piped, a row is one line.
 * On a terminal the widest columns wrap, or else each row becomes a block. Nothing is ever cut.
 */
export function table(cells: Cell[][]): string {
  const headed = cells[0]?.every((cell) => typeof cell === 'string' && /^[A-Z][^a-z]*$/.test(cell));
  const rows = cells.map((row) => row.map(tonedOf));
  const [heading = [], ...body] = rows;
  if (headed) for (const cell of heading) cell.tone = 'dim';

  const room = (process.stdout.isTTY && process.stdout.columns) || Infinity;
  const widths = fit(rows, room - MARGIN);
  if (headed && lineWidth(widths) > room) {
    const block = (row: Toned[]) =>
      table(row.flatMap((cell, column) => (cell.text ? [[heading[column], cell]] : [])));
    return body.map(block).join('\n\n');
  }
  return rows.flatMap((row) => linesOf(row, widths)).join('\n');
}

/** Renders a row for each item. Each column is its heading and a function that gives its cell. */
export function listTable<T>(items: T[], columns: Record<string, (item: T) => Cell>): string {
  const rows = items.map((item) => Object.values(columns).map((cellOf) => cellOf(item)));
  return table([Object.keys(columns), ...rows]);
}

/** Renders labelled values, leaving out those that are empty. */
export function properties(values: Record<string, Cell>): string {
  const given = Object.entries(values).filter(([, value]) => value);
  return table(given.map(([text, value]) => [{ text, tone: 'dim' }, value]));
}

/** Control characters are escaped before measuring, because the escape takes up room. */
function tonedOf(cell: Cell): Toned {
  if (cell instanceof Date) return { text: relativeTime(cell) };
  const { text, tone }: Toned =
    typeof cell === 'object' ? cell : { text: cell === false ? '' : `${cell ?? ''}` };
  return { text: escapeControls(oneLine(text)), tone };
}

function lineWidth(widths: number[]): number {
  return widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length);
}

function widest(rows: Toned[][], measure: (text: string) => number): number[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach(({ text }, at) => (widths[at] = Math.max(measure(text), widths[at] ?? 0)));
  }
  return widths;
}

/** Narrows the widest columns until the table fits or every column is at its minimum. */
function fit(rows: Toned[][], room: number): number[] {
  const natural = widest(rows, stringWidth);
  if (lineWidth(natural) <= room) return natural;
  const least = widest(rows, (text) =>
    (text.match(/[!-~]+/g) ?? [])
      .filter((word) => word.length <= LONGEST_WHOLE_WORD)
      .reduce((most, word) => Math.max(most, word.length), NARROWEST_PROSE),
  );
  const capped = (cap: number) =>
    natural.map((width, at) => Math.min(width, Math.max(cap, least[at] ?? 0)));
  let cap = room;
  while (cap > NARROWEST_PROSE && lineWidth(capped(cap)) > room) cap--;
  return capped(cap);
}

function linesOf(row: Toned[], widths: number[]): string[] {
  const wrapped = row.map(({ text }, at) => {
    const width = widths[at] ?? 0;
    // A link or a secret at the end of a row is left to the terminal, so that it can be copied.
    const whole = stringWidth(text) <= width || (at === row.length - 1 && /^[!-~]+$/.test(text));
    return whole ? [text] : wrapAnsi(text, width, { hard: true }).split('\n');
  });
  const height = Math.max(...wrapped.map((lines) => lines.length));
  return Array.from({ length: height }, (_, line) => {
    const parts = wrapped.map((lines, at) => {
      const text = lines[line] ?? '';
      const padding = Math.max(0, (widths[at] ?? 0) - stringWidth(text));
      return paint(text, row[at]?.tone) + ' '.repeat(padding);
    });
    return parts.join(GAP).trimEnd();
  });
}
