import { randomUUID } from 'node:crypto';
import type { CreateLineCommentRequest } from '#contracts/review/v1/line_comment';
import { Refusal } from '#refusal';
import type { LineCommentEntity } from './line-comment.entity.js';

const TEXT_BYTES = 16 * 1024;
const LONGEST_PATH = 4096;
const LAST_LINE = 2 ** 31 - 1;

const invalid = (sentence: string) => new Refusal('INVALID_ARGUMENT', 'LINE_COMMENT', sentence);

export function readText(text: string): string {
  if (!text.trim()) throw invalid('A line comment needs some text.');
  const bytes = Buffer.byteLength(text);
  if (bytes <= TEXT_BYTES) return text;
  throw invalid(
    `A line comment holds at most 16 KiB, and this one has ${bytes} bytes; shorten it.`,
  );
}

export function readPlace({ file, line, side, commit }: CreateLineCommentRequest) {
  if (!file || file.length > LONGEST_PATH || line < 1 || line > LAST_LINE) {
    throw invalid('A line comment needs a place; give a path of the diff, and a line from 1.');
  }
  if (!['', 'new', 'old'].includes(side)) throw invalid('The side must be "new" or "old".');
  if (!/^[0-9a-f]{40}$/.test(commit)) throw invalid("Name the diff's head by its whole commit id.");
  return { file, line, side: side || 'new', commit };
}

/** A request with no id gets a random one, so that it is never taken for a retry. */
export function readRequestId(given: string): string {
  if (given.length > 200) throw invalid('A request id has at most 200 characters.');
  return given || randomUUID();
}

/** The card comment for a batch, in the order of the diff. The next round sees only this text. */
export function batchText(overall: string, drafts: LineCommentEntity[]): string {
  const items = drafts
    .toSorted((a, b) => a.file.localeCompare(b.file, 'en') || a.line - b.line)
    .map(({ file, line, side, commit, text }) => {
      const when = `${side === 'old' ? 'before the change in' : 'at'} ${commit.slice(0, 8)}`;
      return `- ${codeSpan(`${file}:${line}`)} ${when}\n\n${text.trim().replace(/^/gm, '  ')}`;
    });
  return [overall.trim(), ...items].filter(Boolean).join('\n\n');
}

/** A file's name may hold backticks and line breaks. */
function codeSpan(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, pad] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return `${fence}${pad}${text.replace(/[\r\n]/g, ' ')}${pad}${fence}`;
}
