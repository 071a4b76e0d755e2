import type { LineCommentRow } from './line-comment.entity.js';

/** The card comment for a batch, in the order of the diff. It is all that the next round is told of it. */
export function batchText(overall: string, drafts: LineCommentRow[]): string {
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
