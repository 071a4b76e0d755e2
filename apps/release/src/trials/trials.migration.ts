import type { Migration } from '#database';

export const trialMigration: Migration = {
  name: 'Trials1798740100000',
  sql: `
    CREATE TABLE trials (
      project text NOT NULL,
      number integer NOT NULL,
      trial bytea NOT NULL,
      job bytea NOT NULL,
      PRIMARY KEY (project, number)
    )`,
};
