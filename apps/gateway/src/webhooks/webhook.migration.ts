import type { Migration } from '#database';

export const webhookMigration: Migration = {
  name: 'Webhooks1798703000000',
  sql: `
    CREATE TABLE webhook (
      id text PRIMARY KEY,
      project text NOT NULL,
      url text NOT NULL,
      types text[] NOT NULL,
      secret bytea NOT NULL,
      former_secret bytea,
      renew_time timestamptz,
      creator text NOT NULL,
      create_time timestamptz NOT NULL,
      revision integer NOT NULL,
      cursor text NOT NULL,
      failing_event text,
      failures integer NOT NULL,
      problem text NOT NULL,
      retry_time timestamptz
    );
    CREATE INDEX ON webhook (project);

    CREATE TABLE webhook_delivery (
      id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      webhook text NOT NULL REFERENCES webhook ON DELETE CASCADE,
      delivery bytea NOT NULL
    );
    CREATE INDEX ON webhook_delivery (webhook, id);`,
};
