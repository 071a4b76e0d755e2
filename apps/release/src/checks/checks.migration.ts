import type { Migration } from '#database';

export const checkEnvironmentMigration: Migration = {
  name: 'CheckEnvironment1798770100000',
  sql: `
    ALTER TABLE check_settings
      ADD environment text NOT NULL DEFAULT '',
      ADD hosts text NOT NULL DEFAULT '';
    ALTER TABLE checks
      ADD environment text NOT NULL DEFAULT '',
      ADD hosts text NOT NULL DEFAULT '',
      ADD refused_hosts jsonb NOT NULL DEFAULT '[]',
      ADD host_refused boolean NOT NULL DEFAULT false,
      ADD skips_base boolean NOT NULL DEFAULT false;
    UPDATE checks SET skips_base = true WHERE state = 'failed';
    CREATE INDEX ON checks (project, commit);
    ALTER TABLE changes
      ADD rechecks integer NOT NULL DEFAULT 0,
      ADD recheck_base boolean NOT NULL DEFAULT false;
    ALTER TABLE pull_requests
      ADD seen_rechecks integer NOT NULL DEFAULT 0,
      ADD checks_after integer NOT NULL DEFAULT 0,
      ADD recheck_problem text,
      ADD base_check bytea;
    CREATE INDEX ON pull_requests (project, merged_commit) WHERE merged_commit IS NOT NULL;
    ALTER TABLE trials ADD environment text NOT NULL DEFAULT '';

    CREATE TABLE base_checks (
      id uuid PRIMARY KEY,
      ordinal bigint GENERATED ALWAYS AS IDENTITY,
      project text NOT NULL,
      commit text NOT NULL,
      setup_command text NOT NULL,
      command text NOT NULL,
      environment text NOT NULL,
      hosts text NOT NULL,
      job bytea NOT NULL,
      state text NOT NULL,
      output_tail text NOT NULL,
      problem text,
      refused_hosts jsonb NOT NULL,
      host_refused boolean NOT NULL,
      start_time timestamptz,
      end_time timestamptz
    );
    CREATE INDEX ON base_checks (project, commit);`,
};
