import type { Migration } from '#database';

export const queueOrderMigration: Migration = {
  name: 'QueueOrder1798704000000',
  sql: `
    CREATE INDEX ON job (project, kind, sort_key, arrival) INCLUDE (id) WHERE state = 'queued';
    CREATE INDEX ON job (card);
    DROP INDEX job_card_owner_idx`,
};
