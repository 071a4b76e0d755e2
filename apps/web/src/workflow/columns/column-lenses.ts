import type { ColumnRole } from '#workflow';
import { fieldOf, itemOf, type Part, setting, speltOut } from '../changes/lens.js';

export const columnPart = (slug: string) =>
  itemOf(setting('columns'), (columns) => columns.find((column) => column.slug === slug));

export const orderPart: Part<string[]> = {
  read: ({ columns }) => columns.map(({ slug }) => slug),
  write: (workflow, slugs) => ({
    ...workflow,
    columns: workflow.columns.toSorted((a, b) => slugs.indexOf(a.slug) - slugs.indexOf(b.slug)),
  }),
};

/** Takes the role from the column that has it, since the step between might be refused. */
export function rolePart(slug: string): Part<ColumnRole | undefined> {
  const { read, write } = fieldOf(columnPart(slug), 'role');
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

export const movesPart = (slug: string) =>
  speltOut(
    fieldOf(columnPart(slug), 'moves'),
    (workflow) => orderPart.read(workflow).filter((other) => other !== slug),
    'A column needs a way out; allow another move first.',
  );
