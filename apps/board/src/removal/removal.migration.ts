import type { Migration } from '#database';

export const removalMigration: Migration = {
  name: 'Removals1798738100000',
  sql: `
    ALTER TABLE projects ADD removing boolean NOT NULL DEFAULT false;
    CREATE TABLE removals (
      project text COLLATE "C" PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
      started_at timestamptz NOT NULL,
      -- Since when all that is left to do has waited for runners that are away.
      stuck_since timestamptz,
      -- Its jobs have ended or have been given up, so its data can be deleted.
      quiet boolean NOT NULL DEFAULT false,
      waiting text NOT NULL
    );`,
};
