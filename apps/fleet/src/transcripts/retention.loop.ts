import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database, type Transaction } from '#database';
import { Loops, Settings } from '#service';
import { addChunk, BEFORE_ALL, notice } from './chunk.store.js';

const BATCH = 500;

interface Doomed {
  job: string;
  bytes: string;
  aged: boolean;
}

/** Drops whole transcripts that are past the age limit, and the oldest beyond the total size. */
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
    this.days = settings.read('TRANSCRIPT_DAYS', whole.max(36_500).default(90));
    this.totalMib = settings.read('TRANSCRIPT_TOTAL_MIB', whole.default(5120));
    loops.add(() => this.sweep(), {
      periodMs: settings.period('TRANSCRIPT_SWEEP', 60_000),
      failure: 'Old transcripts could not be dropped',
    });
  }

  private async sweep(): Promise<number | undefined> {
    const doomed = await this.database.manager.query<Doomed[]>(
      `SELECT job, bytes, aged FROM (
         SELECT job, bytes, written_at, written_at < now() - $1 * interval '1 day' AS aged,
                sum(bytes) OVER (ORDER BY written_at DESC, job) AS with_all_newer
           FROM transcript WHERE bytes > 0) AS kept
        WHERE aged OR with_all_newer > $2 ORDER BY written_at LIMIT $3`,
      [this.days, this.totalMib * 1024 * 1024, BATCH],
    );
    for (const each of doomed) await this.database.transaction((tx) => this.drop(tx, each));
    return doomed.length === BATCH ? 0 : undefined;
  }

  /** Leaves a notice in its place. One that has grown or been dropped meanwhile is left alone. */
  private async drop(tx: Transaction, { job, bytes, aged }: Doomed): Promise<void> {
    const [, emptied] = await tx.query<[unknown, number]>(
      'UPDATE transcript SET bytes = 0, cut = false WHERE job = $1 AND bytes = $2',
      [job, bytes],
    );
    if (emptied === 0) return;
    await tx.query('DELETE FROM transcript_chunk WHERE job = $1', [job]);
    const sentence = aged
      ? `This transcript was dropped after ${this.days} days; an operator can keep others longer with YARDMASTER_TRANSCRIPT_DAYS.`
      : `This transcript was dropped to keep them all within ${this.totalMib} MiB; an operator can raise YARDMASTER_TRANSCRIPT_TOTAL_MIB.`;
    await addChunk(tx, job, BEFORE_ALL, [notice(sentence)]);
  }
}
