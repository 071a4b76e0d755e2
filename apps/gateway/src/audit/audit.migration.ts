import type { Migration } from '#database';

export const auditMigration: Migration = {
  name: 'Audit1798702800000',
  sql: `
    -- An id begins with its time, so the primary key also serves ranges of time and retention.
    CREATE TABLE audit_entry (
      id uuid PRIMARY KEY,
      actor_kind text NOT NULL,
      actor_id text NOT NULL,
      actor_name text NOT NULL,
      via text NOT NULL,
      address text NOT NULL,
      action text NOT NULL,
      project text NOT NULL,
      card text NOT NULL,
      request text NOT NULL,
      outcome text NOT NULL,
      result text NOT NULL
    );
    CREATE INDEX ON audit_entry (project, id);
    CREATE INDEX ON audit_entry (card, id) WHERE card <> '';`,
};
