import type { Migration } from '#database';

export const environmentMigration: Migration = {
  name: 'Environment1798772000000',
  sql: `ALTER TABLE projects ADD environment bytea NOT NULL DEFAULT '';`,
};
