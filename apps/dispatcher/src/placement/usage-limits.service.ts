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
import { accountWait } from './rules.js';

/** Expires accounts' usage limits, and tells owners which queued rounds wait for a reset or a sign-in. */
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
    replicas.on('opening', () => this.anyLimited && this.loop.wake());
    replicas.on('presence', this.loop.wake);
    replicas.onGap(this.loop.wake);
  }

  /** Returns the time to the next reset. While no account is limited, this is one cheap statement. */
  private async markLimited(): Promise<number | undefined> {
    const { manager } = this.database;
    const [state] = await manager.query<{ reset: boolean; waits: boolean; ms: number | null }[]>(
      `WITH over AS (DELETE FROM usage_limit WHERE reset_time <= now() RETURNING 1)
       SELECT EXISTS (SELECT FROM over) AS reset,
              EXISTS (SELECT FROM job WHERE state = 'queued' AND limited_until IS NOT NULL)
                OR EXISTS (SELECT FROM job WHERE state = 'queued' AND sign_in_problem IS NOT NULL)
                OR EXISTS (SELECT FROM runner WHERE link IS NOT NULL AND needs_sign_in) AS waits,
              ceil(extract(epoch FROM min(reset_time) - now()) * 1000)::float8 AS ms
         FROM usage_limit WHERE reset_time > now()`,
    );
    if (state?.reset) this.replicas.announce('opening', {});
    this.anyLimited = Boolean(state?.waits || state?.ms);
    if (!this.anyLimited) return undefined;

    let due = Date.now() + (state?.ms ?? Infinity);
    const runners = await connectedRunners(manager);
    for (const round of await roundOfEachLane(manager)) {
      const wait = accountWait(round, runners);
      const someLeft = await this.database.transaction((tx) => this.mark(tx, round.lane, wait));
      if (someLeft) due = Math.min(due, Date.now() + LOCKED_RETRY_MS);
    }
    return Math.max(due - Date.now(), 0);
  }

  /** Says whether some of the lane's jobs were locked, and are left to mark. */
  private async mark(tx: Transaction, lane: string, wait: ReturnType<typeof accountWait>) {
    let anyLeft = false;
    for (const [field, value] of Object.entries(wait)) {
      const differs = Raw((column) => `${column} IS DISTINCT FROM :value`, { value });
      const where = { lane, state: 'queued', [field]: differs } as const;
      const { someLeft } = await this.jobs.changeUnlocked(tx, where, wait);
      anyLeft ||= someLeft;
    }
    return anyLeft;
  }
}
