import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { type Quota, Retention } from '#service';
import { DemoServerSettings } from '../settings.js';

const BATCH = 20;

/** Drops the files of demos that are past the age limit, and of the oldest beyond the total size. */
@Injectable()
export class VideoRetention {
  constructor(
    private readonly database: Database,
    retention: Retention,
    settings: DemoServerSettings,
  ) {
    const { DEMO_DAYS: days, DEMO_TOTAL_MIB: mib, DEMO_SWEEP_MS: sweepMs } = settings;
    retention.caps({ name: 'DEMO', noun: 'video', days, mib, sweepMs }, (quota) =>
      this.sweep(quota),
    );
  }

  /** A failed demo loses its files, and keeps the sentence that says why it failed. */
  private async sweep(quota: Quota): Promise<boolean> {
    const [{ count }] = await this.database.manager.query<[{ count: number }]>(
      `WITH kept AS (
         SELECT demo, max(written_at) AS written_at,
                max(written_at) < now() - $1 * interval '1 day' AS aged,
                sum(sum(received)) OVER (ORDER BY max(written_at) DESC, demo) AS with_all_newer
           FROM files GROUP BY demo),
       doomed AS (
         SELECT demo, aged FROM kept JOIN demos ON id = demo
          WHERE (aged OR with_all_newer > $2) AND state NOT IN ('waiting', 'recording')
          ORDER BY written_at LIMIT $3),
       emptied AS (DELETE FROM files WHERE demo IN (SELECT demo FROM doomed)),
       told AS (
         UPDATE demos SET state = 'dropped', message = CASE WHEN aged THEN $4 ELSE $5 END
           FROM doomed WHERE id = demo AND state = 'recorded')
       SELECT count(*)::int FROM doomed`,
      [quota.days, quota.bytes, BATCH, quota.sentence(true), quota.sentence(false)],
    );
    return count === BATCH;
  }
}
