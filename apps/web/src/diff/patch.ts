import { type ChangeData, parseDiff } from 'react-diff-view';

/** Lines are coloured a block at a time, and a block must take only a frame or two. */
const BLOCK_LINES = 60;

export type Side = 'old' | 'new';

export interface Line {
  type: ChangeData['type'];
  text: string;
  /** The line's number in the file before the change, and after it. */
  old?: number;
  new?: number;
  /** The lines that are coloured together, including this one. */
  block: Line[];
}

export interface Hunk {
  heading: string;
  lines: Line[];
}

export function hunksOf(patch: string): Hunk[] {
  const hunks = patch ? parseDiff(patch).flatMap((file) => file.hunks) : [];
  return hunks.map(({ content, changes }) => {
    let block: Line[] = [];
    const lines = changes.map((change) => {
      if (block.length === BLOCK_LINES) block = [];
      const line = { type: change.type, text: change.content, ...numbersOf(change), block };
      block.push(line);
      return line;
    });
    return { heading: content, lines };
  });
}

function numbersOf(change: ChangeData) {
  if (change.type === 'normal') return { old: change.oldLineNumber, new: change.newLineNumber };
  return change.type === 'insert' ? { new: change.lineNumber } : { old: change.lineNumber };
}

/** Sets each run of removed lines beside the added lines that follow it. */
export function sideBySide(lines: Line[]) {
  const pairs: Partial<Record<Side, Line>>[] = [];
  let unmatched = 0;
  for (const line of lines) {
    const waiting = pairs[unmatched];
    if (line.type === 'delete') pairs.push({ old: line });
    else if (line.type === 'normal') unmatched = pairs.push({ old: line, new: line });
    else if (waiting) pairs[unmatched++] = { ...waiting, new: line };
    else unmatched = pairs.push({ new: line });
  }
  return pairs;
}
