import type { Migration } from '#database';

export const insightsMigration: Migration = {
  name: 'Insights1798704600000',
  sql: `CREATE INDEX history_by_time ON history (split_part(card, '-', 1), time)`,
};
