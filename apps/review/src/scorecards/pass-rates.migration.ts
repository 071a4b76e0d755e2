import type { Migration } from '#database';

export const passRatesMigration: Migration = {
  name: 'PassRates1798704600000',
  sql: `
    CREATE INDEX ON rounds (split_part(card, '-', 1), end_time) WHERE verdict IS NOT NULL;
    CREATE INDEX ON judgements (split_part(card, '-', 1), time);`,
};
