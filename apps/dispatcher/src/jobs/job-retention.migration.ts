import type { Migration } from '#database';

export const jobRetentionMigration: Migration = {
  name: 'JobRetention1798703000000',
  sql: `
    ALTER TABLE attempt DROP CONSTRAINT attempt_job_fkey,
      ADD FOREIGN KEY (job) REFERENCES job ON DELETE CASCADE;
    CREATE INDEX ON attempt (job);
    CREATE INDEX ON job (end_time) WHERE state = 'ended' AND NOT listed;`,
};
