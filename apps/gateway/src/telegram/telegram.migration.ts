import type { Migration } from '#database';

export const telegramMigration: Migration = {
  name: 'Telegram1798694400000',
  sql: `
    CREATE TABLE telegram_bot (
      only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
      username text NOT NULL
    );

    CREATE TABLE telegram_code (
      person_id text PRIMARY KEY REFERENCES person ON DELETE CASCADE,
      code_hash text NOT NULL UNIQUE,
      expire_time timestamptz NOT NULL
    );

    CREATE TABLE telegram_link (
      chat bigint PRIMARY KEY,
      person_id text NOT NULL UNIQUE REFERENCES person ON DELETE CASCADE,
      account text NOT NULL
    );

    CREATE TABLE telegram_notice (
      id bigserial PRIMARY KEY,
      chat bigint NOT NULL REFERENCES telegram_link ON DELETE CASCADE,
      card text NOT NULL,
      gist text NOT NULL,
      need bytea NOT NULL,
      gone_time timestamptz,
      revision integer NOT NULL DEFAULT 1,
      shown_revision integer NOT NULL DEFAULT 0,
      message_id integer
    );
    CREATE UNIQUE INDEX ON telegram_notice (card, chat) WHERE gone_time IS NULL;
    CREATE INDEX ON telegram_notice (chat, message_id);
    CREATE INDEX ON telegram_notice (id) WHERE shown_revision < revision;
    CREATE INDEX ON telegram_notice (gone_time);`,
};
