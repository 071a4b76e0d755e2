import type { Migration } from '#database';

export const releaseMigration: Migration = {
  name: 'Releases1798690000000',
  sql: `
    CREATE TABLE deliveries (project text PRIMARY KEY, delivery bytea NOT NULL);

    CREATE TABLE releases (
      project text NOT NULL,
      number integer NOT NULL,
      version text NOT NULL,
      state text NOT NULL,
      release bytea NOT NULL,
      PRIMARY KEY (project, number),
      UNIQUE (project, version)
    );
    CREATE INDEX ON releases (project, state, number);
    CREATE UNIQUE INDEX ON releases (project) WHERE state NOT IN ('released', 'reverted');

    -- Only releases touch these: the one that it joined, and that the board knows it to be waiting.
    ALTER TABLE pull_requests ADD release integer, ADD announced boolean NOT NULL DEFAULT false;
    CREATE INDEX ON pull_requests (project, announced)
      WHERE state = 'merged' AND NOT is_revert AND release IS NULL;`,
};
