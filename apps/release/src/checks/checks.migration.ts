import type { Migration } from '#database';

export const checkEnvironmentMigration: Migration = {
  name: 'CheckEnvironment1798770100000',
  sql: `
    ALTER TABLE checks ADD refused_hosts jsonb NOT NULL DEFAULT '[]';`,
};
