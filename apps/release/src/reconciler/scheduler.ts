import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import { Database, type Transaction } from '#database';
import type { Loop } from '#loop';
import { Loops } from '#service';
import { Logger } from '#telemetry';
import { lockOf, whenUnlocked } from '../git-forge/mirrors.js';
import { ChangeRow } from '../pull-requests/change.entity.js';
import { ReleaseDriver } from '../releases/release.driver.js';
import { RepositoryRow } from '../repositories/repository.entity.js';
import { Reconciler } from './reconciler.js';

/** Each pass holds a connection to Postgres for its lock. */
const PASSES_AT_ONCE = 20;
const LONGEST_TICK_MS = 1000;

const DUE = '(woken OR due_time <= now())';

interface News {
  project: string;
  card?: string;
  commit?: string;
}

/**
 * Runs each project's reconciler when it is woken or due, side by side and on any replica. Both
 * marks are in the database, so a wake-up outlives a crash and reaches whoever holds the lock.
 */
@Injectable()
export class Scheduler implements BeforeApplicationShutdown {
  private readonly loop: Loop;
  private readonly passes = new Map<string, { done: Promise<void>; stop: AbortController }>();
  private readonly interrupted = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly reconciler: Reconciler,
    private readonly releases: ReleaseDriver,
    private readonly logger: Logger,
    loops: Loops,
  ) {
    this.loop = loops.add(() => this.startPasses(), {
      periodMs: Math.min(LONGEST_TICK_MS, reconciler.timing.pollMs, reconciler.timing.retryMs),
      failure: 'The projects that are due could not be read',
    });
  }

  /**
   * Notes, in the transaction that records it, that there is news of a project, of one card, or of
   * one commit's checks on the forge.
   */
  async wake(tx: Transaction, { project, card, commit }: News) {
    if (commit) {
      await tx.query(
        `UPDATE changes SET revision = revision + 1 WHERE card IN
           (SELECT card FROM pull_requests WHERE project = $1 AND head = $2 AND state = 'open')`,
        [project, commit],
      );
    }
    if (card) await tx.increment(ChangeRow, { card }, 'revision', 1);
    await tx.query('UPDATE repositories SET woken = true WHERE project = $1', [project]);
    tx.afterCommit(this.loop.wake);
  }

  /** Ends this replica's pass over a project, and does the work under its lock if that comes free. */
  async interrupt(project: string, work: () => Promise<void>): Promise<boolean> {
    this.interrupted.add(project);
    try {
      this.passes.get(project)?.stop.abort();
      return await whenUnlocked(this.database, project, work);
    } finally {
      this.interrupted.delete(project);
    }
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.loop.stop();
    const passes = [...this.passes.values()];
    for (const { stop } of passes) stop.abort();
    await Promise.all(passes.map(({ done }) => done));
  }

  private async startPasses(): Promise<void> {
    const due = await this.database.manager.query<{ project: string }[]>(
      `SELECT project FROM repositories WHERE ${DUE} AND project <> ALL($1)
        ORDER BY woken DESC, due_time LIMIT $2`,
      [[...this.passes.keys(), ...this.interrupted], PASSES_AT_ONCE - this.passes.size],
    );
    for (const { project } of due) {
      const stop = new AbortController();
      this.passes.set(project, { stop, done: this.runPass(project, stop.signal) });
    }
  }

  private async runPass(project: string, stopped: AbortSignal): Promise<void> {
    const ran = await this.database
      .exclusively(lockOf(project), (lost) => this.pass(project, AbortSignal.any([lost, stopped])))
      .catch((err: unknown) => {
        if (!stopped.aborted) this.logger.warn({ err, project }, 'A pass was cut short');
      });
    this.passes.delete(project);
    // Whoever had the lock looks again for itself, and sees what came in the meantime.
    if (ran) this.loop.wake();
  }

  private async pass(project: string, signal: AbortSignal): Promise<void> {
    const { manager } = this.database;
    // The project stays due until the pass has ended, in case it never does.
    const [, claimed] = await manager.query<[unknown, number]>(
      `UPDATE repositories SET woken = false, due_time = now() WHERE project = $1 AND ${DUE}`,
      [project],
    );
    if (!claimed) return;
    const repository = await manager.findOneByOrFail(RepositoryRow, { project });
    const retry = (err: unknown) => {
      signal.throwIfAborted();
      this.logger.error({ err, project }, 'A project could not be reconciled');
      return this.reconciler.timing.retryMs;
    };
    const pauses = [
      await this.reconciler.reconcile(repository, signal).catch(retry),
      await this.releases.drive(repository, signal).catch(retry),
    ].filter((pauseMs) => pauseMs !== undefined);
    await manager.query(
      `UPDATE repositories SET due_time = now() + $2 * interval '1 ms' WHERE project = $1`,
      [project, pauses.length > 0 ? Math.min(...pauses) : null],
    );
  }
}
