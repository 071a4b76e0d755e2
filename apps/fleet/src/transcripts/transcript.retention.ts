import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '#database';
import { type Quota, Retention } from '#service';
import { FleetSettings } from '../settings.js';
import { addChunk, BEFORE_ALL, notice } from './chunk.store.js';

const BATCH = 500;

interface Doomed {
  job: string;
  bytes: string;
  aged: boolean;
}

/** Drops whole transcripts that are past the age limit, and the oldest beyond the total size. */
@Injectable()
export class TranscriptRetention {
  constructor(
    private readonly database: Database,
    retention: Retention,
    settings: FleetSettings,
  ) {
    const {
      TRANSCRIPT_DAYS: days,
      TRANSCRIPT_TOTAL_MIB: mib,
      TRANSCRIPT_SWEEP_MS: sweepMs,
    } = settings;
    retention.caps({ name: 'TRANSCRIPT', noun: 'transcript', days, mib, sweepMs }, (quota) =>
      this.sweep(quota),
    );
  }

  private async sweep(quota: Quota): Promise<boolean> {
    const doomed = await this.database.manager.query<Doomed[]>(
      `SELECT job, bytes, aged FROM (
         SELECT job, bytes, written_at, written_at < now() - $1 * interval '1 day' AS aged,
                sum(bytes) OVER (ORDER BY written_at DESC, job) AS with_all_newer
           FROM transcript WHERE bytes > 0) AS kept
        WHERE aged OR with_all_newer > $2 ORDER BY written_at LIMIT $3`,
      [quota.days, quota.bytes, BATCH],
    );
    for (const each of doomed) await this.database.transaction((tx) => this.drop(tx, each, quota));
    return doomed.length === BATCH;
  }

  /** Leaves a notice in its place. One that has grown or been dropped meanwhile is left alone. */
  private async drop(tx: Transaction, { job, bytes, aged }: Doomed, quota: Quota): Promise<void> {
    const [, emptied] = await tx.query<[unknown, number]>(
      'UPDATE transcript SET bytes = 0, cut = false WHERE job = $1 AND bytes = $2',
      [job, bytes],
    );
    if (emptied === 0) return;
    await tx.query('DELETE FROM transcript_chunk WHERE job = $1', [job]);
    await addChunk(tx, job, BEFORE_ALL, [notice(quota.sentence(aged))]);
  }
}
