import { Injectable } from '@nestjs/common';
import type { Migration } from '#database';
import { Retention } from '#service';

export const jobRetentionMigration: Migration = {
  name: 'JobRetention1798703000000',
  sql: `
    ALTER TABLE attempt DROP CONSTRAINT attempt_job_fkey,
      ADD FOREIGN KEY (job) REFERENCES job ON DELETE CASCADE;
    CREATE INDEX ON attempt (job);
    CREATE INDEX ON job (end_time) WHERE state = 'ended' AND NOT listed;`,
};

/**
 * Forgets jobs, with their attempts, long after their owners have seen them end. A deploy is
 * remembered for good, since a forgotten job that was listed again would run again.
 */
@Injectable()
export class JobRetention {
  constructor(retention: Retention) {
    retention.deletes(
      'job',
      `state = 'ended' AND NOT listed AND kind <> 'deploy' AND end_time < $1`,
      () => [retention.events.cutOff()],
    );
  }
}
