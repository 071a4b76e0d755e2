import { Injectable } from '@nestjs/common';
import { topics } from '#bus';
import { Database } from '#database';
import { Settings } from '#settings';
import { Loops } from './loops.js';

const BATCH = 1000;
const DAY_MS = 86_400_000;

/** A snapshot on these topics is of a thing that ends. The others have one row per card or runner. */
const ENDING_TOPICS = [topics.jobStatus, topics.round, topics.judgement].map(({ name }) => name);

export const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS);

/** Limits on bulky things, of which the oldest go first. */
export interface Quota {
  days: number;
  bytes: number;
  /** The sentence that users see in the place of a thing that was dropped. */
  sentence(aged: boolean): string;
}

interface Limits {
  /** The prefix of the settings, as in YARDMASTER_`name`_DAYS. */
  name: string;
  noun: string;
  days: number;
  mib: number;
  sweepMs: number;
}

/** Deletes old data, in batches that keep no lock for long. Register each kind from a constructor. */
@Injectable()
export class Retention {
  /** The age limit of records that only carry work along: ended jobs, and events about them. */
  readonly events = { cutOff: () => daysAgo(this.settings.JOB_DAYS) };

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly loops: Loops,
  ) {
    this.deletes('outbox', 'NOT live AND published_at < $1 AND topic = ANY($2)', () => [
      this.events.cutOff(),
      ENDING_TOPICS,
    ]);
    this.deletes('request', `held_until < now() - interval '1 day'`);
  }

  /** Keeps deleting the rows that meet a condition. Rows that are in use wait for the next pass. */
  deletes(table: string, condition: string, values: () => unknown[] = () => []): void {
    const sql = `DELETE FROM ${table} WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM ${table} WHERE ${condition} LIMIT ${BATCH} FOR UPDATE SKIP LOCKED))`;
    this.repeat(`rows of ${table}`, this.settings.RETENTION_SWEEP_MS, async () => {
      const [, count] = await this.database.manager.query<[unknown, number]>(sql, values());
      return count === BATCH;
    });
  }

  /** `dropBatch` drops some of the things that are past a limit, and says whether there may be more. */
  caps(limits: Limits, dropBatch: (quota: Quota) => Promise<boolean>): void {
    const { name, noun, days, mib, sweepMs } = limits;
    const sentence = (aged: boolean) =>
      aged
        ? `This ${noun} was dropped after ${days} days; an operator can keep others longer with YARDMASTER_${name}_DAYS.`
        : `This ${noun} was dropped to keep them all within ${mib} MiB; an operator can raise YARDMASTER_${name}_TOTAL_MIB.`;
    this.repeat(`${noun}s`, sweepMs, () => dropBatch({ days, bytes: mib * 2 ** 20, sentence }));
  }

  private repeat(what: string, periodMs: number, batch: () => Promise<boolean>): void {
    const failure = `Old ${what} could not be dropped`;
    this.loops.add(async () => ((await batch()) ? 0 : undefined), { periodMs, failure });
  }
}
