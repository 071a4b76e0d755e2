import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { topics } from '#bus';
import { Database } from '#database';
import { Loops } from './loops.js';
import { Settings } from './settings.js';

const BATCH = 1000;
const DAY_MS = 86_400_000;

/** Each snapshot on these is of a thing that ends. The other topics have one row a card or runner. */
const ENDING_TOPICS = [topics.jobStatus, topics.round, topics.judgement].map(({ name }) => name);

/** Longer than NATS keeps an event, and than an outbox may have to send it again. */
const FEWEST_EVENT_DAYS = 8;

export interface AgeLimit {
  days: number;
  /** What is older than this has had its time. */
  cutOff(): Date;
}

/** Limits on bulky things, of which the oldest go first. */
export interface Quota {
  days: number;
  bytes: number;
  /** What is left in the place of one that was dropped. */
  sentence(aged: boolean): string;
}

const whole = z.coerce.number().int().positive();

/** Drops what has had its time, in batches that keep no lock for long. For constructors to call. */
@Injectable()
export class Retention {
  /** For the records that only carry work along: ended jobs, and events about them. */
  readonly events: AgeLimit;
  readonly periodMs: number;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly loops: Loops,
  ) {
    this.periodMs = settings.period('RETENTION_SWEEP', 3_600_000);
    this.events = this.days('JOB', 30, FEWEST_EVENT_DAYS);
    this.deletes('outbox', 'NOT live AND published_at < $1 AND topic = ANY($2)', () => [
      this.events.cutOff(),
      ENDING_TOPICS,
    ]);
    this.deletes('request', `held_until < now() - interval '1 day'`);
  }

  /** Reads YARDMASTER_`name`_DAYS. */
  days(name: string, byDefault: number, fewest = 1): AgeLimit {
    const days = this.settings.read(
      `${name}_DAYS`,
      whole.min(fewest).max(36_500).default(byDefault),
    );
    return { days, cutOff: () => new Date(Date.now() - days * DAY_MS) };
  }

  /** Keeps deleting the rows that meet a condition. Rows that are in use wait for the next pass. */
  deletes(table: string, condition: string, values: () => unknown[] = () => []): void {
    const sql = `DELETE FROM ${table} WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM ${table} WHERE ${condition} LIMIT ${BATCH} FOR UPDATE SKIP LOCKED))`;
    this.repeat(`rows of ${table}`, this.periodMs, async () => {
      const [, count] = await this.database.manager.query<[unknown, number]>(sql, values());
      return count === BATCH;
    });
  }

  /**
   * Keeps things within YARDMASTER_`name`_DAYS and _TOTAL_MIB. `dropBatch` drops some of those
   * that are past either, and says whether there may be more.
   */
  caps(name: string, noun: string, dropBatch: (quota: Quota) => Promise<boolean>): void {
    const { days } = this.days(name, 90);
    const mib = this.settings.read(`${name}_TOTAL_MIB`, whole.default(5120));
    const sentence = (aged: boolean) =>
      aged
        ? `This ${noun} was dropped after ${days} days; an operator can keep others longer with YARDMASTER_${name}_DAYS.`
        : `This ${noun} was dropped to keep them all within ${mib} MiB; an operator can raise YARDMASTER_${name}_TOTAL_MIB.`;
    this.repeat(`${noun}s`, this.settings.period(`${name}_SWEEP`, 60_000), () =>
      dropBatch({ days, bytes: mib * 2 ** 20, sentence }),
    );
  }

  private repeat(what: string, periodMs: number, batch: () => Promise<boolean>): void {
    const failure = `Old ${what} could not be dropped`;
    this.loops.add(async () => ((await batch()) ? 0 : undefined), { periodMs, failure });
  }
}
