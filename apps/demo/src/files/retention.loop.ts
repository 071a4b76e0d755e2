import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '#database';
import { Loops, Settings } from '#service';

const BATCH = 20;

/** Drops the files of demos that are past the age limit, and of the oldest beyond the total size. */
@Injectable()
export class Retention {
  private readonly days: number;
  private readonly totalMib: number;

  constructor(
    private readonly database: Database,
    settings: Settings,
    loops: Loops,
  ) {
    const whole = z.coerce.number().int().positive();
    this.days = settings.read('DEMO_DAYS', whole.max(36_500).default(90));
    this.totalMib = settings.read('DEMO_TOTAL_MIB', whole.default(5120));
    loops.add(() => this.sweep(), {
      periodMs: settings.period('DEMO_SWEEP', 60_000),
      failure: 'Old demo videos could not be dropped',
    });
  }

  /** A failed demo loses its files, and keeps the sentence that says why it failed. */
  private async sweep(): Promise<number | undefined> {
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
      [
        this.days,
        this.totalMib * 1024 * 1024,
        BATCH,
        `This video was dropped after ${this.days} days; an operator can keep others longer with YARDMASTER_DEMO_DAYS.`,
        `This video was dropped to keep them all within ${this.totalMib} MiB; an operator can raise YARDMASTER_DEMO_TOTAL_MIB.`,
      ],
    );
    return count === BATCH ? 0 : undefined;
  }
}
