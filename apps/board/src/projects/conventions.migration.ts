import type { Migration } from '#database';

export const conventionsMigration: Migration = {
  name: 'Conventions1798737000000',
  sql: `
    ALTER TABLE projects
      ADD branch_template text NOT NULL DEFAULT '',
      ADD message_template text NOT NULL DEFAULT '';
    ALTER TABLE cards ADD base_branch text, ADD moved_by text, ADD requested_by text;`,
};
