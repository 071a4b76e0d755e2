import { Injectable } from '@nestjs/common';
import { Raw } from 'typeorm';
import { Database, type Transaction } from '#database';
import type { Loop } from '#loop';
import { Loops } from '#service';
import { JobsService, LOCKED_RETRY_MS } from '../jobs/jobs.service.js';
import { ReplicasService } from '../replicas/replicas.service.js';
import { connectedRunners } from '../runners/runner.js';
import { DispatcherSettings } from '../settings.js';
import { roundOfEachLane } from './candidates.js';
import { limitedUntil } from './rules.js';

/** Expires accounts' usage limits, and tells owners which queued rounds wait for a reset. */
@Injectable()
export class UsageLimitsService {
  private readonly loop: Loop;
  /** False while no account is known to be limited, so that a busy queue does not wake the loop. */
  private anyLimited = true;

  constructor(
    private readonly database: Database,
    private readonly jobs: JobsService,
    private readonly replicas: ReplicasService,
    settings: DispatcherSettings,
    loops: Loops,
  ) {
    this.loop = loops.add(() => this.markLimited(), {
      periodMs: settings.PLACEMENT_SWEEP_MS,
      failure: 'The rounds at a usage limit could not be marked',
    });
    replicas.on('limit', this.loop.wake);
    for (const kind of ['opening', 'presence'] as const) {
      replicas.on(kind, () => this.anyLimited && this.loop.wake());
    }
    replicas.onGap(this.loop.wake);
  }

  /** Returns the time to the next reset. While no account is limited, this is one cheap statement. */
  private async markLimited(): Promise<number | undefined> {
    const { manager } = this.database;
    const [state] = await manager.query<{ reset: boolean; marked: boolean; ms: number | null }[]>(
      `WITH over AS (DELETE FROM usage_limit WHERE reset_time <= now() RETURNING 1)
       SELECT EXISTS (SELECT FROM over) AS reset,
              EXISTS (SELECT FROM job WHERE state = 'queued' AND limited_until IS NOT NULL) AS marked,
              ceil(extract(epoch FROM min(reset_time) - now()) * 1000)::float8 AS ms
         FROM usage_limit WHERE reset_time > now()`,
    );
    if (state?.reset) this.replicas.announce('opening', {});
    this.anyLimited = Boolean(state?.marked || state?.ms);
    if (!this.anyLimited) return undefined;

    let due = Date.now() + (state?.ms ?? Infinity);
    const runners = await connectedRunners(manager);
    for (const round of await roundOfEachLane(manager)) {
      const until = limitedUntil(round, runners) ?? null;
      const { someLeft } = await this.database.transaction((tx) =>
        this.mark(tx, round.lane, until),
      );
      if (someLeft) due = Math.min(due, Date.now() + LOCKED_RETRY_MS);
    }
    return Math.max(due - Date.now(), 0);
  }

  private mark(tx: Transaction, lane: string, until: Date | null) {
    const differs = Raw((column) => `${column} IS DISTINCT FROM :until`, { until });
    const where = { lane, state: 'queued', limitedUntil: differs } as const;
    return this.jobs.changeUnlocked(tx, where, { limitedUntil: until });
  }
}
