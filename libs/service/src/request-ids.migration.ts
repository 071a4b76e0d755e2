import type { Migration } from '#database';

export const requestIdsMigration: Migration = {
  name: 'RequestIds1798702800000',
  sql: `
    CREATE TABLE request (
      id bytea PRIMARY KEY,
      content bytea NOT NULL,
      attempt uuid NOT NULL,
      held_until timestamptz NOT NULL,
      committed boolean NOT NULL DEFAULT false,
      answer bytea
    );
    CREATE INDEX ON request (held_until);`,
};
