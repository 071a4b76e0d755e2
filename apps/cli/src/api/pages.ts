const PAGE_SIZE = 500;

/** Reads a list to its end. */
export async function allPages<Field extends string, Page extends Record<Field, unknown[]>>(
  field: Field,
  list: (page: {
    pageSize: number;
    pageToken: string;
  }) => Promise<Page & { nextPageToken: string }>,
): Promise<Page[Field][number][]> {
  const items: Page[Field][number][] = [];
  let pageToken = '';
  do {
    const page = await list({ pageSize: PAGE_SIZE, pageToken });
    items.push(...page[field]);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return items;
}
