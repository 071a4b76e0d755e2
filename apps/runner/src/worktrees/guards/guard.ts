import type { Objection } from '../../repositories/held-back.js';
import type { WorktreeContext } from '../context.js';

export interface NewObject {
  id: string;
  /** The path is empty for a commit and for its root tree. */
  path: string;
}

/** A commit that is about to be pushed. */
export interface Push extends WorktreeContext {
  commit: string;
  /** The head of the card's branch in the repository, if it is there. */
  remote?: string;
  /** What the push would add to the repository. */
  objects: NewObject[];
}

/** Says why a commit must not be pushed. */
export type Guard = (push: Push) => Promise<Objection | undefined>;

export interface ObjectPiece {
  object: NewObject;
  bytes: Buffer;
}

/** Yields the content of objects, in order and in pieces, since one may not fit in memory. */
export async function* readObjects(
  { staging }: WorktreeContext,
  objects: NewObject[],
): AsyncIterable<ObjectPiece> {
  const input = objects.map(({ id }) => `${id}\n`).join('');
  const waiting = objects.toReversed();
  let object: NewObject | undefined;
  let header = '';
  // Git prints a line with the size, then the content and a newline.
  let left = 0;
  for await (let bytes of staging.git.stream(['cat-file', '--batch=%(objectsize)'], { input })) {
    while (bytes.length > 0) {
      const end = left > 0 ? Math.min(left, bytes.length) : bytes.indexOf('\n') + 1 || bytes.length;
      if (left > 0) {
        left -= end;
        if (object) yield { object, bytes: bytes.subarray(0, left === 0 ? end - 1 : end) };
      } else if ((header += bytes.toString('latin1', 0, end)).endsWith('\n')) {
        [object, left, header] = [waiting.pop(), Number(header) + 1, ''];
      }
      bytes = bytes.subarray(end);
    }
  }
}
