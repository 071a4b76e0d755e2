import { Refusal } from '#refusal';

const DEFAULT_PAGE_SIZE = 100;
const LARGEST_PAGE_SIZE = 500;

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

type List<Page> = (page: {
  pageSize: number;
  pageToken: string;
}) => Promise<Page & { nextPageToken: string }>;

/** Goes through a list, and asks for a page only when the one before is used up. */
export async function* eachItem<Field extends string, Page extends Record<Field, unknown[]>>(
  field: Field,
  list: List<Page>,
): AsyncGenerator<Page[Field][number]> {
  let pageToken = '';
  do {
    const page = await list({ pageSize: LARGEST_PAGE_SIZE, pageToken });
    yield* page[field] as Page[Field][number][];
    pageToken = page.nextPageToken;
  } while (pageToken);
}

/** Reads a list to its end. */
export async function allPages<Field extends string, Page extends Record<Field, unknown[]>>(
  field: Field,
  list: List<Page>,
): Promise<Page[Field][number][]> {
  const items: Page[Field][number][] = [];
  for await (const item of eachItem(field, list)) items.push(item);
  return items;
}
