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

/** A spreadsheet runs a cell that starts like this as a formula, even if it is quoted. */
const FORMULA = /^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])/;

function cell(value: string | Date = ''): string {
  const text = value instanceof Date ? value.toISOString() : value;
  return `"${text.replace(FORMULA, "'").replaceAll('"', '""')}"`;
}

/** Returns an export format's header, and its function for writing one entry. */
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
