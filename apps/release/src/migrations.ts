import type { Migration } from '#database';
import { checkEnvironmentMigration } from './checks/checks.migration.js';
import { installMigration } from './installs/installs.migration.js';
import { changeTraceMigration } from './pull-requests/change-trace.migration.js';
import { standingMigration } from './pull-requests/standing.migration.js';
import { releaseMigration } from './releases/releases.migration.js';
import { conventionsMigration } from './repositories/conventions.migration.js';
import { settingsVersionMigration } from './repositories/settings-version.migration.js';
import { trialMigration } from './trials/trials.migration.js';

export const migrations: Migration[] = [
  {
    name: 'PullRequests1798680000000',
    sql: `
      CREATE TABLE repositories (
        project text PRIMARY KEY,
        forge text NOT NULL,
        url text NOT NULL,
        base_branch text NOT NULL,
        api_url text,
        sealed_credential bytea,
        app_id text,
        sealed_webhook_secret bytea NOT NULL,
        merge_method text NOT NULL,
        expected_checks text[] NOT NULL,
        woken boolean NOT NULL DEFAULT false,
        due_time timestamptz
      );

      CREATE TABLE check_settings (
        project text PRIMARY KEY,
        setup_command text NOT NULL,
        command text NOT NULL
      );

      CREATE TABLE changes (
        card text PRIMARY KEY,
        has_demo boolean NOT NULL DEFAULT false,
        project text NOT NULL,
        title text NOT NULL,
        branch text NOT NULL,
        commit text,
        ready boolean NOT NULL,
        merge_commit text,
        "order" text NOT NULL,
        tags jsonb NOT NULL,
        summary text NOT NULL DEFAULT '',
        stacked_on text,
        is_revert boolean NOT NULL DEFAULT false,
        revision integer NOT NULL DEFAULT 0,
        settled_revision integer NOT NULL DEFAULT 0
      );
      CREATE INDEX ON changes (project) WHERE revision > settled_revision;

      CREATE TABLE pull_requests (
        project text NOT NULL,
        number integer NOT NULL,
        card text NOT NULL,
        branch text NOT NULL,
        base_branch text NOT NULL,
        state text NOT NULL,
        head text NOT NULL,
        judged_commit text NOT NULL,
        seen_commit text NOT NULL DEFAULT '',
        base_commit text,
        merge_base text,
        checks_state text NOT NULL DEFAULT 'pending',
        conflicts text[] NOT NULL DEFAULT '{}',
        obstacle text,
        refusal text,
        leads_train boolean NOT NULL DEFAULT false,
        merged_commit text,
        merge_time timestamptz,
        is_revert boolean NOT NULL DEFAULT false,
        replaced_by integer,
        notice text,
        fork text,
        forge_pull jsonb,
        sent_fields jsonb,
        below integer,
        forge_checks jsonb NOT NULL DEFAULT '[]',
        changes_requested jsonb,
        ready_time timestamptz,
        read_time timestamptz,
        asked_time timestamptz,
        PRIMARY KEY (project, number)
      );
      CREATE INDEX ON pull_requests (card, number);
      CREATE INDEX ON pull_requests (project) WHERE state = 'closed' AND forge_pull ->> 'state' = 'open';
      CREATE UNIQUE INDEX ON pull_requests (project, card) WHERE state IN ('draft', 'open');

      CREATE TABLE checks (
        id uuid PRIMARY KEY,
        project text NOT NULL,
        pull_request integer NOT NULL,
        card text NOT NULL,
        ordinal integer NOT NULL,
        commit text NOT NULL,
        setup_command text NOT NULL,
        command text NOT NULL,
        state text NOT NULL,
        output_tail text NOT NULL,
        problem text,
        start_time timestamptz,
        end_time timestamptz,
        FOREIGN KEY (project, pull_request) REFERENCES pull_requests,
        UNIQUE (project, pull_request, ordinal)
      );`,
  },
  releaseMigration,
  changeTraceMigration,
  conventionsMigration,
  trialMigration,
  settingsVersionMigration,
  standingMigration,
  checkEnvironmentMigration,
  installMigration,
];
