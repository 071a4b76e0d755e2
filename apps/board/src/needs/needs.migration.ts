import type { Migration } from '#database';

export const needsMigration: Migration = {
  name: 'Needs1798705500000',
  sql: `
    ALTER TABLE cards ADD COLUMN needed_at timestamptz;
    UPDATE cards SET needed_at = date_trunc('milliseconds', entered_at) WHERE needs IS NOT NULL;
    CREATE INDEX ON cards (needed_at, key) INCLUDE (project, needs) WHERE needs IS NOT NULL;`,
};
