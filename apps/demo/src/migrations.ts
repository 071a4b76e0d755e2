import type { Migration } from '#database';

export const migrations: Migration[] = [
  {
    name: 'Demos1798700000000',
    sql: `
      CREATE TABLE projects (
        project text PRIMARY KEY,
        enabled boolean NOT NULL DEFAULT false,
        ui_paths text[] NOT NULL DEFAULT '{}',
        setup_command text NOT NULL DEFAULT ''
      );

      CREATE TABLE cards (
        card text PRIMARY KEY,
        project text NOT NULL,
        change bytea,
        pull bytea,
        open boolean NOT NULL DEFAULT false
      );
      CREATE INDEX ON cards (project) WHERE open;

      CREATE TABLE demos (
        id text PRIMARY KEY,
        project text NOT NULL,
        card text NOT NULL,
        commit text NOT NULL,
        state text NOT NULL,
        message text NOT NULL DEFAULT '',
        provisional boolean NOT NULL DEFAULT false,
        missed_paths text[],
        log_tail text NOT NULL DEFAULT '',
        job bytea,
        create_time timestamptz NOT NULL DEFAULT clock_timestamp(),
        UNIQUE (card, commit)
      );
      CREATE INDEX ON demos (create_time) WHERE state = 'waiting';

      CREATE TABLE files (
        demo text NOT NULL REFERENCES demos ON UPDATE CASCADE,
        name text NOT NULL,
        attempt text NOT NULL,
        size integer NOT NULL,
        received integer NOT NULL DEFAULT 0,
        duration_ms bigint NOT NULL,
        written_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (demo, name)
      );

      CREATE TABLE chunks (
        demo text NOT NULL,
        name text NOT NULL,
        start integer NOT NULL,
        data bytea NOT NULL,
        PRIMARY KEY (demo, name, start),
        FOREIGN KEY (demo, name) REFERENCES files ON UPDATE CASCADE ON DELETE CASCADE
      );
      -- Videos are compressed already, and a range of an uncompressed value is read alone.
      ALTER TABLE chunks ALTER data SET STORAGE EXTERNAL;`,
  },
  {
    name: 'DemoSettingsVersion1798750000000',
    sql: 'ALTER TABLE projects ADD settings_version integer NOT NULL DEFAULT 0;',
  },
];
