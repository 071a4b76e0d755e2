import type { Migration } from '#database';

export const parkedMigration: Migration = {
  name: 'Parked1798702800000',
  sql: 'CREATE INDEX ON cards (parked_for) WHERE parked_for IS NOT NULL AND NOT archived',
};
