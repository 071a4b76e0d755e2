import type { Migration } from '#database';

export const refusedHostsMigration: Migration = {
  name: 'RefusedHosts1798772100000',
  sql: `
    ALTER TABLE rounds ADD refused_hosts jsonb NOT NULL DEFAULT '[]';
    CREATE INDEX ON rounds (project) WHERE refused_hosts <> '[]';`,
};
