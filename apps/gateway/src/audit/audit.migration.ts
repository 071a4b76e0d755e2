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

export const targetMigration: Migration = {
  name: 'AuditTargets1798790002000',
  sql: String.raw`
    -- It may be null, since a replica of the last release goes on writing during an upgrade.
    ALTER TABLE audit_entry ADD target text;

    -- A name that was not accepted may be a secret's value.
    UPDATE audit_entry
       SET request = regexp_replace(request, '"name":"([^"\\]|\\.)*"', '"name":"***"'),
           result = regexp_replace(result, 'has no secret \w+', 'has no secret ***')
     WHERE action IN ('SecretService/SetSecret', 'SecretService/RemoveSecret') AND outcome <> 'done';`,
};
