import type { Migration } from '#database';
import { reportMigration } from './reports/report.migration.js';
import { passRatesMigration } from './scorecards/pass-rates.migration.js';

export const migrations: Migration[] = [
  {
    name: 'Verdicts1798690000000',
    sql: `
      CREATE TABLE rounds (
        id text PRIMARY KEY,
        card text NOT NULL,
        number integer NOT NULL,
        agent text NOT NULL,
        kind text NOT NULL,
        cause text NOT NULL,
        phase text NOT NULL,
        "column" text NOT NULL,
        commit text,
        verdict text,
        summary text NOT NULL,
        cost_usd double precision,
        end_time timestamptz
      );
      CREATE INDEX ON rounds (card);

      CREATE TABLE judgements (
        id text PRIMARY KEY,
        card text NOT NULL,
        person text NOT NULL,
        verdict text NOT NULL,
        commit text,
        "column" text NOT NULL,
        after_round integer NOT NULL,
        approving_rounds text[] NOT NULL,
        time timestamptz NOT NULL
      );
      CREATE INDEX ON judgements (card);

      CREATE TABLE heads (
        card text PRIMARY KEY,
        commit text NOT NULL
      );

      CREATE TABLE submissions (
        round text NOT NULL,
        decision text NOT NULL,
        card text NOT NULL,
        verdict bytea NOT NULL,
        PRIMARY KEY (round, decision)
      );
      CREATE INDEX ON submissions (card);

      CREATE TABLE line_comments (
        id text PRIMARY KEY,
        card text NOT NULL,
        author_id text NOT NULL,
        author text NOT NULL,
        file text NOT NULL,
        line integer NOT NULL,
        side text NOT NULL,
        commit text NOT NULL,
        text text NOT NULL,
        create_request text NOT NULL,
        create_time timestamptz NOT NULL,
        send_request text,
        send_time timestamptz,
        UNIQUE (card, author_id, create_request)
      );

      CREATE TABLE scorecards (
        project text NOT NULL,
        agent text NOT NULL,
        rounds integer NOT NULL DEFAULT 0,
        judged_cards integer NOT NULL DEFAULT 0,
        first_time_passes integer NOT NULL DEFAULT 0,
        rejections_received integer NOT NULL DEFAULT 0,
        approvals_given integer NOT NULL DEFAULT 0,
        rejections_given integer NOT NULL DEFAULT 0,
        overturned_approvals integer NOT NULL DEFAULT 0,
        cost_usd double precision NOT NULL DEFAULT 0,
        rounds_of_unknown_cost integer NOT NULL DEFAULT 0,
        PRIMARY KEY (project, agent)
      );`,
  },
  reportMigration,
  passRatesMigration,
];
