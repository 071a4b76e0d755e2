import type { Migration } from '#database';

export const fleetUseMigration: Migration = {
  name: 'FleetUse1798704600000',
  sql: `
    ALTER TABLE attempt ADD start_time timestamptz NOT NULL DEFAULT now();
    -- An attempt from before this column is taken to have begun when the one before it ended.
    UPDATE attempt SET start_time = least(renewed_at, coalesce(
      (SELECT max(renewed_at) FROM attempt earlier
        WHERE earlier.job = attempt.job AND earlier.number < attempt.number),
      (SELECT start_time FROM job WHERE id = attempt.job)));
    CREATE INDEX ON job (project, coalesce(end_time, 'infinity')) WHERE start_time IS NOT NULL;`,
};
