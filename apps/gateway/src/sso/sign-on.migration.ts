import type { Migration } from '#database';

/** What is given by hand and what a group gives are kept apart; readers see only the sum. */
export const signOnMigration: Migration = {
  name: 'SignOn1798702800500',
  sql: `
    ALTER TABLE person RENAME admin TO admin_by_hand;
    ALTER TABLE person
      ADD admin_by_group boolean NOT NULL DEFAULT false,
      ADD deactivated boolean NOT NULL DEFAULT false,
      ADD operator boolean NOT NULL DEFAULT false,
      ADD issuer text,
      ADD subject text,
      ADD UNIQUE (issuer, subject);
    ALTER TABLE person ADD admin boolean NOT NULL
      GENERATED ALWAYS AS ((admin_by_hand OR admin_by_group) AND NOT deactivated) STORED;
    UPDATE person SET operator = true
     WHERE id = (SELECT id FROM person WHERE admin ORDER BY create_time LIMIT 1);
    CREATE UNIQUE INDEX ON person (operator) WHERE operator;

    ALTER TABLE membership RENAME role TO role_by_hand;
    ALTER TABLE membership ALTER role_by_hand DROP NOT NULL, ADD role_by_group project_role;
    ALTER TABLE membership ADD role text NOT NULL GENERATED ALWAYS AS (CASE
      WHEN 'owner' IN (role_by_hand, role_by_group) THEN 'owner'
      WHEN 'approver' IN (role_by_hand, role_by_group) THEN 'approver'
      WHEN 'member' IN (role_by_hand, role_by_group) THEN 'member'
      WHEN 'viewer' IN (role_by_hand, role_by_group) THEN 'viewer' END) STORED;`,
};
