import type { Migration } from '#database';

export const reportMigration: Migration = {
  name: 'Reports1798695600000',
  sql: `
    CREATE TABLE reports (
      card text NOT NULL,
      number integer NOT NULL,
      round_number integer NOT NULL,
      agent text NOT NULL,
      html text NOT NULL,
      text text NOT NULL,
      save_time timestamptz NOT NULL,
      PRIMARY KEY (card, number)
    );
    CREATE TABLE report_comments (
      id serial PRIMARY KEY,
      card text NOT NULL,
      reopens integer REFERENCES report_comments,
      author_id text NOT NULL,
      author text NOT NULL,
      request_id text NOT NULL,
      anchor jsonb NOT NULL,
      text text NOT NULL,
      state text NOT NULL,
      reply text,
      replier text
    );
    CREATE INDEX ON report_comments (card);
    CREATE INDEX ON report_comments (reopens);`,
};
