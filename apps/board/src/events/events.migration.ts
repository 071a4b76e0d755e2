import type { Migration } from '#database';

export const eventsMigration: Migration = {
  name: 'Events1798702700000',
  sql: `
    ALTER TABLE history ADD COLUMN event jsonb;
    CREATE INDEX history_of_project ON history (split_part(card, '-', 1), id);`,
};
