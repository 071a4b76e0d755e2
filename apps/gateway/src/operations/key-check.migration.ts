import type { Migration } from '#database';

export const keyCheckMigration: Migration = {
  name: 'KeyCheck1798702900000',
  sql: `
    CREATE TABLE key_check (
      only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
      sealed bytea NOT NULL
    );`,
};
