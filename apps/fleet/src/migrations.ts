import type { Migration } from '#database';
import { tokenCreatorsMigration } from './runners/token-creators.migration.js';

export const migrations: Migration[] = [
  {
    name: 'Fleet1798692000000',
    sql: `
      CREATE TABLE enrolment_token (
        id text PRIMARY KEY,
        hash text NOT NULL UNIQUE,
        projects text[] NOT NULL,
        tags text[] NOT NULL,
        expire_time timestamptz NOT NULL,
        reusable boolean NOT NULL,
        uses integer NOT NULL,
        revoked boolean NOT NULL
      );

      CREATE TABLE runner (
        id text PRIMARY KEY,
        name text NOT NULL,
        credential_hash text NOT NULL UNIQUE,
        allowed_projects text[] NOT NULL,
        allowed_tags text[] NOT NULL,
        ephemeral boolean NOT NULL,
        draining boolean NOT NULL,
        connected boolean NOT NULL,
        change_time timestamptz NOT NULL,
        advertisement bytea
      );
      CREATE INDEX ON runner (name, id);

      CREATE TABLE secret (
        project text NOT NULL,
        name text NOT NULL,
        sealed bytea NOT NULL,
        jobs text[] NOT NULL,
        setter text NOT NULL,
        set_time timestamptz NOT NULL,
        PRIMARY KEY (project, name)
      );

      CREATE TABLE transcript (
        job text PRIMARY KEY,
        card text NOT NULL,
        bytes bigint NOT NULL DEFAULT 0,
        -- It has reached the limit for one job, and takes no more.
        cut boolean NOT NULL DEFAULT false,
        written_at timestamptz NOT NULL DEFAULT now()
      );
      CREATE INDEX ON transcript (written_at) WHERE bytes > 0;

      CREATE TABLE transcript_chunk (
        job text NOT NULL REFERENCES transcript,
        attempt integer NOT NULL,
        last_sequence bigint NOT NULL,
        events bytea NOT NULL,
        PRIMARY KEY (job, attempt, last_sequence)
      );`,
  },
  { name: 'Pools1798702800000', sql: 'ALTER TABLE runner ADD COLUMN pool text' },
  tokenCreatorsMigration,
];
