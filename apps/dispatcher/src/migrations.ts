import type { Migration } from '#database';
import { jobRetentionMigration } from './jobs/job-retention.migration.js';
import { fleetUseMigration } from './overview/fleet-use.migration.js';
import { queueOrderMigration } from './placement/queue-order.migration.js';

export const migrations: Migration[] = [
  {
    name: 'Queue1798692000000',
    sql: `
      CREATE TABLE project (
        key text PRIMARY KEY,
        max_rounds bigint
      );

      CREATE TABLE job (
        id text PRIMARY KEY,
        arrival bigint GENERATED ALWAYS AS IDENTITY,
        owner text NOT NULL,
        project text NOT NULL,
        card text NOT NULL,
        listed boolean NOT NULL,
        traceparent text NOT NULL,
        spec bytea NOT NULL,
        kind text NOT NULL,
        lane text COLLATE "C" NOT NULL,
        sort_key text COLLATE "C" NOT NULL,
        exclusive text,
        worktree text,
        required_runner text,
        stop boolean NOT NULL,
        last_message integer NOT NULL,
        state text NOT NULL,
        waits_for_resource boolean NOT NULL,
        resource_turn bigint,
        attempts integer NOT NULL,
        limited_attempts integer NOT NULL DEFAULT 0,
        limited_until timestamptz,
        runner text,
        progress bytea,
        outcome bytea,
        start_time timestamptz,
        end_time timestamptz
      );
      CREATE INDEX ON job (card, owner) WHERE listed;
      CREATE INDEX ON job (lane, resource_turn, sort_key, arrival) WHERE state = 'queued';
      CREATE INDEX ON job (exclusive) WHERE state = 'queued' AND exclusive IS NOT NULL;
      CREATE INDEX ON job (project, kind, runner) WHERE state = 'running';
      CREATE UNIQUE INDEX ON job (worktree, project) WHERE state = 'running';
      CREATE UNIQUE INDEX ON job (exclusive) WHERE state = 'running';

      CREATE TABLE runner (
        id text PRIMARY KEY,
        name text NOT NULL,
        projects text[] NOT NULL,
        advertisement bytea NOT NULL,
        -- The one stream on which it can be given jobs, or null while it is not connected.
        link uuid,
        change_time timestamptz NOT NULL,
        heard_at timestamptz NOT NULL
      );

      -- What the fleet has decided about a runner, which may never have connected.
      CREATE TABLE standing (
        runner text PRIMARY KEY,
        draining boolean NOT NULL,
        revoked boolean NOT NULL
      );
      CREATE INDEX ON standing (runner) WHERE draining;
      CREATE INDEX ON job (required_runner) WHERE state = 'queued' AND required_runner IS NOT NULL;

      CREATE TABLE attempt (
        id text PRIMARY KEY,
        job text NOT NULL REFERENCES job,
        number integer NOT NULL,
        runner text NOT NULL,
        account text NOT NULL,
        token_hash text NOT NULL UNIQUE,
        state text NOT NULL DEFAULT 'live',
        renewed_at timestamptz NOT NULL DEFAULT now()
      );
      CREATE UNIQUE INDEX ON attempt (job) WHERE state = 'live';
      CREATE INDEX ON attempt (runner) WHERE state = 'live';

      CREATE TABLE usage_limit (account text PRIMARY KEY, reset_time timestamptz NOT NULL);
      CREATE INDEX ON job (lane) WHERE state = 'queued' AND limited_until IS NOT NULL;

      -- One row: runners could be heard, without a break, from "since" until "ticked_at".
      CREATE TABLE hearing (since timestamptz NOT NULL, ticked_at timestamptz NOT NULL);
      INSERT INTO hearing VALUES (now(), now());`,
  },
  { name: 'LostUsage1798694000000', sql: 'ALTER TABLE job ADD lost_usage bytea' },
  {
    name: 'QueueTime1798702800000',
    sql: 'ALTER TABLE job ADD queue_time timestamptz NOT NULL DEFAULT now()',
  },
  jobRetentionMigration,
  queueOrderMigration,
  fleetUseMigration,
  {
    name: 'SignInProblem1798772400000',
    sql: `ALTER TABLE job ADD sign_in_problem text;
      ALTER TABLE runner ADD needs_sign_in boolean NOT NULL DEFAULT false;
      CREATE INDEX ON job (lane) WHERE state = 'queued' AND sign_in_problem IS NOT NULL;`,
  },
];
