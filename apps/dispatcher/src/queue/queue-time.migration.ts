import type { Migration } from '#database';

export const queueTimeMigration: Migration = {
  name: 'QueueTime1798702800000',
  sql: 'ALTER TABLE job ADD queue_time timestamptz NOT NULL DEFAULT now()',
};
