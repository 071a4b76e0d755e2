import type { ColumnRole } from '#workflow';
import { emptyMeansAll, fieldOf, itemOf, type Lens, setting } from '../changes/lens.js';

export const columnLens = (slug: string) =>
  itemOf(setting('columns'), (columns) => columns.find((column) => column.slug === slug));

export const orderLens: Lens<string[]> = {
  read: ({ columns }) => columns.map(({ slug }) => slug),
  write: (workflow, slugs) => ({
    ...workflow,
    columns: workflow.columns.toSorted((a, b) => slugs.indexOf(a.slug) - slugs.indexOf(b.slug)),
  }),
};

/** One write also takes the role from its old column, since two steps might be refused. */
export function roleLens(slug: string): Lens<ColumnRole | undefined> {
  const { read, write } = fieldOf(columnLens(slug), 'role');
  return {
    read,
    write(workflow, role) {
      const columns = workflow.columns.map((column) =>
        column.role === role ? { ...column, role: undefined } : column,
      );
      return write({ ...workflow, columns }, role);
    },
  };
}

export const movesLens = (slug: string) =>
  emptyMeansAll(
    fieldOf(columnLens(slug), 'moves'),
    (workflow) => orderLens.read(workflow).filter((other) => other !== slug),
    'A column needs a way out; allow another move first.',
  );
