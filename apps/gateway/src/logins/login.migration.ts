import type { Migration } from '#database';

export const loginMigration: Migration = {
  name: 'Logins1798702801000',
  sql: `
    ALTER TABLE login
      ADD device text NOT NULL DEFAULT 'Browser',
      ADD create_time timestamptz NOT NULL DEFAULT now(),
      ADD last_use_time timestamptz;
    CREATE INDEX ON login (person_id);

    CREATE TABLE device_login (
      token_hash text PRIMARY KEY,
      code_hash text NOT NULL UNIQUE,
      device text NOT NULL,
      expire_time timestamptz NOT NULL
    );
    CREATE INDEX ON device_login (expire_time);

    ALTER TABLE api_key
      ADD creator_id text REFERENCES person,
      ADD expire_time timestamptz,
      ADD last_use_time timestamptz;
    UPDATE api_key SET creator_id = person.id FROM person WHERE person.name = creator;`,
};
