import type { Migration } from '#database';

export const changeTraceMigration: Migration = {
  name: 'ChangeTrace1798702800000',
  sql: `ALTER TABLE changes ADD traceparent text NOT NULL DEFAULT ''`,
};
