import { Injectable } from '@nestjs/common';
import { Raw } from 'typeorm';
import { Database, type Transaction } from '#database';
import type { Loop } from '#loop';
import { Loops } from '#service';
import { HELD_JOBS_MS, JobStore } from '../jobs/job.store.js';
import { roundOfEachLane } from '../placement/candidate.query.js';
import { limitedUntil } from '../placement/rules.js';
import { Replicas } from '../replicas.service.js';
import { connectedRunners } from '../runners/runner.query.js';
import { DispatcherSettings } from '../settings.js';

/** Keeps the accounts that are at their usage limit, and tells owners which rounds that holds. */
@Injectable()
export class Limits {
  private readonly loop: Loop;
  /** For a limit that names no reset. Trying again costs one refused request. */
  private readonly pauseMs: number;
  /** False while no account is known to be limited, so that a busy queue does not wake this. */
  private mayHold = true;

  constructor(
    private readonly database: Database,
    private readonly jobs: JobStore,
    private readonly replicas: Replicas,
    settings: DispatcherSettings,
    loops: Loops,
  ) {
    this.pauseMs = settings.LIMIT_PAUSE_MS;
    this.loop = loops.add(() => this.pass(), {
      periodMs: settings.PLACEMENT_SWEEP_MS,
      failure: 'The rounds at a usage limit could not be marked',
    });
    replicas.on('limit', this.loop.wake);
    for (const news of ['opening', 'presence'] as const) {
      replicas.on(news, () => this.mayHold && this.loop.wake());
    }
    replicas.onGap(this.loop.wake);
  }

  /** A reset that is past counts as none, or the round would spin. No plan's period is over a month. */
  async record(tx: Transaction, account: string, resetTime?: Date): Promise<void> {
    await tx.query(
      `INSERT INTO usage_limit VALUES ($1, CASE
         WHEN $2::timestamptz > now() THEN least($2, now() + interval '32 days')
         ELSE now() + $3 * interval '1 millisecond' END)
       ON CONFLICT (account) DO UPDATE
         SET reset_time = greatest(usage_limit.reset_time, excluded.reset_time)`,
      [account, resetTime, this.pauseMs],
    );
    tx.afterCommit(() => this.replicas.tell('limit', {}));
  }

  /** Returns the time to the next reset. While no account is limited it is one cheap statement. */
  private async pass(): Promise<number | undefined> {
    const { manager } = this.database;
    const [state] = await manager.query<{ reset: boolean; marked: boolean; ms: number | null }[]>(
      `WITH over AS (DELETE FROM usage_limit WHERE reset_time <= now() RETURNING 1)
       SELECT EXISTS (SELECT FROM over) AS reset,
              EXISTS (SELECT FROM job WHERE state = 'queued' AND limited_until IS NOT NULL) AS marked,
              ceil(extract(epoch FROM min(reset_time) - now()) * 1000)::float8 AS ms
         FROM usage_limit WHERE reset_time > now()`,
    );
    if (state?.reset) this.replicas.tell('opening', {});
    this.mayHold = Boolean(state?.marked || state?.ms);
    if (!this.mayHold) return undefined;

    let due = Date.now() + (state?.ms ?? Infinity);
    const runners = await connectedRunners(manager);
    for (const round of await roundOfEachLane(manager)) {
      const until = limitedUntil(round, runners) ?? null;
      const { someLeft } = await this.database.transaction((tx) =>
        this.mark(tx, round.lane, until),
      );
      if (someLeft) due = Math.min(due, Date.now() + HELD_JOBS_MS);
    }
    return Math.max(due - Date.now(), 0);
  }

  private mark(tx: Transaction, lane: string, until: Date | null) {
    const differs = Raw((column) => `${column} IS DISTINCT FROM :until`, { until });
    const where = { lane, state: 'queued', limitedUntil: differs } as const;
    return this.jobs.changeFree(tx, where, { limitedUntil: until });
  }
}
