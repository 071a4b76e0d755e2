import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import { Database } from '#database';
import type { Loop } from '#loop';
import { Logger } from '#telemetry';
import { ReleaseReconciler } from '../releases/release-reconciler.service.js';
import { projectLockName, withProjectLock } from '../repositories/project-locks.js';
import { RepositoryEntity } from '../repositories/repository.entity.js';
import { WakeupsService } from '../repositories/wakeups.service.js';
import { Reconciler } from './reconciler.service.js';

/** Each run holds a connection to Postgres for its advisory lock. */
const CONCURRENT_RUNS = 20;
const LONGEST_TICK_MS = 1000;

const DUE = '(woken OR due_time <= now())';

/**
 * Reconciles each project when it is woken or due, concurrently and on any replica. Both marks are
 * in the database, so a wake-up survives a crash and reaches whoever holds the lock.
 */
@Injectable()
export class Scheduler implements BeforeApplicationShutdown {
  private readonly loop: Loop;
  private readonly runs = new Map<string, { done: Promise<void>; stop: AbortController }>();
  private readonly interrupted = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly reconciler: Reconciler,
    private readonly releases: ReleaseReconciler,
    private readonly logger: Logger,
    wakeups: WakeupsService,
  ) {
    this.loop = wakeups.subscribe(() => this.startRuns(), {
      periodMs: Math.min(LONGEST_TICK_MS, reconciler.timing.pollMs, reconciler.timing.retryMs),
      failure: 'The projects that are due could not be read',
    });
  }

  /** Aborts this replica's run, and does `work` under the project's lock if that becomes free. */
  async interrupt(project: string, work: () => Promise<void>): Promise<boolean> {
    this.interrupted.add(project);
    try {
      this.runs.get(project)?.stop.abort();
      return await withProjectLock(this.database, project, work);
    } finally {
      this.interrupted.delete(project);
    }
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.loop.stop();
    const runs = [...this.runs.values()];
    for (const { stop } of runs) stop.abort();
    await Promise.all(runs.map(({ done }) => done));
  }

  private async startRuns(): Promise<void> {
    const due = await this.database.manager.query<{ project: string }[]>(
      `SELECT project FROM repositories WHERE ${DUE} AND project <> ALL($1)
        ORDER BY woken DESC, due_time LIMIT $2`,
      [[...this.runs.keys(), ...this.interrupted], CONCURRENT_RUNS - this.runs.size],
    );
    for (const { project } of due) {
      const stop = new AbortController();
      this.runs.set(project, { stop, done: this.runLocked(project, stop.signal) });
    }
  }

  private async runLocked(project: string, stopped: AbortSignal): Promise<void> {
    const ran = await this.database
      .exclusively(projectLockName(project), (lost) =>
        this.reconcile(project, AbortSignal.any([lost, stopped])),
      )
      .catch((err: unknown) => {
        if (!stopped.aborted) this.logger.warn({ err, project }, 'A reconcile run was cut short');
      });
    this.runs.delete(project);
    // Only the replica that had the lock looks again, for wake-ups that came during its run.
    if (ran) this.loop.wake();
  }

  private async reconcile(project: string, signal: AbortSignal): Promise<void> {
    const { manager } = this.database;
    // The project stays due until the run has ended, in case the process crashes first.
    const [, claimed] = await manager.query<[unknown, number]>(
      `UPDATE repositories SET woken = false, due_time = now() WHERE project = $1 AND ${DUE}`,
      [project],
    );
    if (!claimed) return;
    const repository = await manager.findOneByOrFail(RepositoryEntity, { project });
    const retry = (err: unknown) => {
      signal.throwIfAborted();
      this.logger.error({ err, project }, 'A project could not be reconciled');
      return this.reconciler.timing.retryMs;
    };
    const pauses = [
      await this.reconciler.reconcile(repository, signal).catch(retry),
      await this.releases.reconcile(repository, signal).catch(retry),
    ].filter((pauseMs) => pauseMs !== undefined);
    await manager.query(
      `UPDATE repositories SET due_time = now() + $2 * interval '1 ms' WHERE project = $1`,
      [project, pauses.length > 0 ? Math.min(...pauses) : null],
    );
  }
}
