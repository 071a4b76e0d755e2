import type { Migration } from '#database';

export const poolsMigration: Migration = {
  name: 'Pools1798702800000',
  sql: 'ALTER TABLE runner ADD COLUMN pool text',
};
