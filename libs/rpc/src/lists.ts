import { LARGEST_PAGE_SIZE } from './page.js';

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
