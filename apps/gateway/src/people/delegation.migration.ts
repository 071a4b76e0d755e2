import type { Migration } from '#database';

export const delegationMigration: Migration = {
  name: 'Standing1798790000000',
  sql: `
    -- Everybody's time without a sign-in starts now, so that the upgrade itself lets no key lapse.
    ALTER TABLE person
      ADD sign_in_time timestamptz NOT NULL DEFAULT now(),
      ADD merged jsonb NOT NULL DEFAULT '[]';

    ALTER TABLE api_key ADD installation boolean NOT NULL DEFAULT false;
    CREATE INDEX ON api_key (creator_id);

    ALTER TABLE login_link ADD creator_id text REFERENCES person ON DELETE CASCADE;

    ALTER TABLE webhook
      ADD creator_id text REFERENCES person,
      ADD version integer NOT NULL DEFAULT 1;
    UPDATE webhook SET creator_id = person.id FROM person WHERE person.name = creator;`,
};
