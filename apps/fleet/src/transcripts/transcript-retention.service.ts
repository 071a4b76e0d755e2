import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '#database';
import { type Quota, Retention } from '#service';
import { FleetSettings } from '../settings.js';
import { addChunk, BEFORE_ALL, notice } from './chunks.js';

const BATCH = 500;

interface Expired {
  job: string;
  bytes: string;
  aged: boolean;
}

/** Drops whole transcripts that are past the age limit, and the oldest beyond the total size. */
@Injectable()
export class TranscriptRetentionService {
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
    const expired = await this.database.manager.query<Expired[]>(
      `SELECT job, bytes, aged FROM (
         SELECT job, bytes, written_at, written_at < now() - $1 * interval '1 day' AS aged,
                sum(bytes) OVER (ORDER BY written_at DESC, job) AS with_all_newer
           FROM transcript WHERE bytes > 0) AS kept
        WHERE aged OR with_all_newer > $2 ORDER BY written_at LIMIT $3`,
      [quota.days, quota.bytes, BATCH],
    );
    for (const each of expired) await this.database.transaction((tx) => this.drop(tx, each, quota));
    return expired.length === BATCH;
  }

  /** Replaces a transcript with a notice, unless it has grown or been dropped meanwhile. */
  private async drop(tx: Transaction, { job, bytes, aged }: Expired, quota: Quota): Promise<void> {
    const [, emptied] = await tx.query<[unknown, number]>(
      'UPDATE transcript SET bytes = 0, cut = false WHERE job = $1 AND bytes = $2',
      [job, bytes],
    );
    if (emptied === 0) return;
    await tx.query('DELETE FROM transcript_chunk WHERE job = $1', [job]);
    await addChunk(tx, job, BEFORE_ALL, [notice(quota.sentence(aged))]);
  }
}
