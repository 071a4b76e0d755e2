import type { Migration } from '#database';
import { auditMigration, targetMigration } from './audit/audit.migration.js';
import { loginMigration } from './logins/login.migration.js';
import { keyCheckMigration } from './operations/key-check.migration.js';
import { passkeyMigration } from './passkeys/passkey.migration.js';
import { delegationMigration } from './people/delegation.migration.js';
import { signOnMigration } from './sso/sign-on.migration.js';
import { telegramMigration } from './telegram/telegram.migration.js';
import { webhookMigration } from './webhooks/webhook.migration.js';

export const migrations: Migration[] = [
  {
    name: 'People1798675300000',
    sql: `
      CREATE DOMAIN project_role AS text
        CHECK (VALUE IN ('viewer', 'member', 'approver', 'owner'));

      CREATE TABLE person (
        id text PRIMARY KEY,
        name text NOT NULL,
        admin boolean NOT NULL,
        create_time timestamptz NOT NULL DEFAULT now()
      );
      CREATE UNIQUE INDEX ON person (lower(name));
      CREATE INDEX ON person (create_time) WHERE admin;

      CREATE TABLE login (
        id text PRIMARY KEY,
        token_hash text NOT NULL UNIQUE,
        person_id text NOT NULL REFERENCES person,
        expire_time timestamptz NOT NULL
      );
      CREATE INDEX ON login (expire_time);

      CREATE TABLE login_link (
        code_hash text PRIMARY KEY,
        person_id text NOT NULL REFERENCES person,
        expire_time timestamptz NOT NULL
      );
      CREATE INDEX ON login_link (expire_time);

      CREATE TABLE project (key text PRIMARY KEY);

      CREATE TABLE membership (
        project text NOT NULL,
        person_id text NOT NULL REFERENCES person,
        role project_role NOT NULL,
        PRIMARY KEY (project, person_id)
      );
      CREATE INDEX ON membership (person_id);

      CREATE TABLE invitation (
        id text PRIMARY KEY,
        code_hash text NOT NULL UNIQUE,
        project text NOT NULL,
        role project_role NOT NULL,
        inviter_id text NOT NULL REFERENCES person,
        expire_time timestamptz NOT NULL
      );
      CREATE INDEX ON invitation (project, id);
      CREATE INDEX ON invitation (expire_time);

      CREATE TABLE api_key (
        id text PRIMARY KEY,
        token_hash text NOT NULL UNIQUE,
        name text NOT NULL,
        project text,
        role project_role NOT NULL,
        starts_work boolean NOT NULL,
        creator text NOT NULL,
        create_time timestamptz NOT NULL
      );
      CREATE INDEX ON api_key (project);`,
  },
  telegramMigration,
  signOnMigration,
  loginMigration,
  webhookMigration,
  auditMigration,
  keyCheckMigration,
  delegationMigration,
  passkeyMigration,
  targetMigration,
];
