import type { Migration } from '#database';

export const installMigration: Migration = {
  name: 'Installs1798770200000',
  sql: `
    CREATE TABLE installs (
      project text PRIMARY KEY,
      settings text NOT NULL,
      inputs text[] NOT NULL,
      tags text[] NOT NULL,
      seen_settings text NOT NULL DEFAULT '',
      seen_commit text NOT NULL DEFAULT '',
      job uuid
    )`,
};
