import { Refusal } from './refusal.js';

const DEFAULT_PAGE_SIZE = 100;
export const LARGEST_PAGE_SIZE = 500;

interface Page {
  size: number;
  /** The sort key of the last item of the page before. */
  after?: string;
}

export function readPage(request: { pageSize: number; pageToken?: string }): Page {
  const { pageSize, pageToken: token } = request;
  if (pageSize > LARGEST_PAGE_SIZE) {
    const sentence = `A page holds at most ${LARGEST_PAGE_SIZE} items; ask for fewer than ${pageSize}.`;
    throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
  }
  const after = token ? Buffer.from(token, 'base64url').toString() : undefined;
  if (after !== undefined && (pageToken(after) !== token || after.includes('\0'))) {
    const sentence = 'The page token is not one that a list returned; start again without it.';
    throw new Refusal('INVALID_ARGUMENT', 'PAGE_TOKEN', sentence);
  }
  return { size: pageSize || DEFAULT_PAGE_SIZE, after };
}

/** Cuts a page from rows that were read with a limit of one more than its size. */
export function pageOf<T>(rows: T[], { size }: Page, sortKey: (row: T) => string) {
  const items = rows.slice(0, size);
  const last = items.at(-1);
  return { items, nextPageToken: last && rows.length > size ? pageToken(sortKey(last)) : '' };
}

export const pageToken = (sortKey: string) => Buffer.from(sortKey).toString('base64url');
