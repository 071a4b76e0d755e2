import type { Migration } from '#database';

export const queueOrderMigration: Migration = {
  name: 'QueueOrder1798704000000',
  sql: `CREATE INDEX ON job (project, kind, sort_key, arrival) INCLUDE (id) WHERE state = 'queued'`,
};
