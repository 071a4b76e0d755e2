import type { Migration } from '#database';

/** Every service has these tables in its own schema. */
export const busMigrations: Migration[] = [
  {
    name: 'Bus1798675200000',
    sql: `
      CREATE SEQUENCE outbox_version;
      CREATE TABLE outbox (
        topic text NOT NULL,
        key text NOT NULL,
        version bigint NOT NULL DEFAULT nextval('outbox_version'),
        payload bytea NOT NULL,
        traceparent text NOT NULL,
        live boolean NOT NULL,
        written_at timestamptz NOT NULL DEFAULT clock_timestamp(),
        published_at timestamptz,
        PRIMARY KEY (topic, key)
      );
      CREATE INDEX ON outbox (published_at);
      CREATE INDEX ON outbox (published_at) WHERE live;

      CREATE TABLE inbox (
        topic text NOT NULL,
        key text NOT NULL,
        version bigint NOT NULL,
        PRIMARY KEY (topic, key)
      );

      CREATE TABLE set_aside (
        topic text NOT NULL,
        key text NOT NULL,
        version bigint NOT NULL,
        payload bytea NOT NULL,
        error text NOT NULL,
        failed_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (topic, key)
      );`,
  },
  {
    name: 'RemovedProjects1798738000000',
    sql: `
      CREATE TABLE removed_project (
        key text PRIMARY KEY,
        version integer NOT NULL,
        last_card integer NOT NULL,
        -- Null until the service has deleted all that it held of the project.
        purge_time timestamptz
      );`,
  },
];
