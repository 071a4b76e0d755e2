import type { AuditEntry } from '#contracts/gateway/v1/audit';
import { Refusal } from '#refusal';

const COLUMNS = [
  'time',
  'actorKind',
  'actorId',
  'actorName',
  'via',
  'address',
  'action',
  'project',
  'card',
  'outcome',
  'result',
  'request',
  'id',
  'target',
] as const;

/** A spreadsheet runs a cell that begins so as a formula, quoted or not. */
const FORMULA = /^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])/;

function cell(value: string | Date = ''): string {
  const text = value instanceof Date ? value.toISOString() : value;
  return `"${text.replace(FORMULA, "'").replaceAll('"', '""')}"`;
}

/** How an export begins, and how it writes an entry. */
export function readFormat(name: string): { head: string; line: (entry: AuditEntry) => string } {
  switch (name.toLowerCase() || 'jsonl') {
    case 'jsonl':
      return { head: '', line: (entry) => `${JSON.stringify(entry, [...COLUMNS])}\n` };
    case 'csv':
      return {
        head: `${COLUMNS.join(',')}\n`,
        line: (entry) => `${COLUMNS.map((column) => cell(entry[column])).join(',')}\n`,
      };
    default: {
      const sentence = `There is no format "${name}"; use jsonl or csv.`;
      throw new Refusal('INVALID_ARGUMENT', 'FORMAT', sentence);
    }
  }
}
