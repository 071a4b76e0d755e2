import type { Migration } from '#database';

export const passkeyMigration: Migration = {
  name: 'Passkeys1798790001000',
  sql: `
    CREATE TABLE passkey (
      id text PRIMARY KEY,
      person_id text NOT NULL REFERENCES person,
      name text NOT NULL,
      credential_id text NOT NULL UNIQUE,
      public_key bytea NOT NULL,
      counter float8 NOT NULL,
      create_time timestamptz NOT NULL,
      last_use_time timestamptz
    );
    CREATE INDEX ON passkey (person_id);

    CREATE TABLE passkey_challenge (
      challenge text PRIMARY KEY,
      -- The id of the person who is adding a passkey, or empty for a sign-in.
      person_id text NOT NULL,
      expire_time timestamptz NOT NULL
    );
    CREATE INDEX ON passkey_challenge (expire_time);`,
};
