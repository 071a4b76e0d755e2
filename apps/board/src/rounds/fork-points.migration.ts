import type { Migration } from '#database';

export const forkPointsMigration: Migration = {
  name: 'ForkPoints1798736000000',
  sql: `ALTER TABLE rounds ADD fork_points text[] NOT NULL DEFAULT '{}'`,
};
