import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '#database';
import type { Loop } from '#loop';
import { Loops } from '#service';
import { JobRow } from '../jobs/job.entity.js';
import { HELD_JOBS_MS, JobStore } from '../jobs/job.store.js';
import { Replicas } from '../replicas.service.js';
import { connectedRunners, readLoad } from '../runners/runner.query.js';
import { DispatcherSettings } from '../settings.js';
import { type Candidate, resourceWaiters } from './candidate.query.js';
import { judge } from './rules.js';
import { isWait } from './rules/rule.js';

/** Keeps the line for each exclusive resource, and tells owners which of their jobs stand in one. */
@Injectable()
export class Resources {
  private readonly loop: Loop;

  constructor(
    private readonly database: Database,
    private readonly jobs: JobStore,
    replicas: Replicas,
    settings: DispatcherSettings,
    loops: Loops,
  ) {
    this.loop = loops.add(() => this.markWaiters(), {
      periodMs: settings.PLACEMENT_SWEEP_MS,
      failure: 'The waiters for resources could not be marked',
    });
    replicas.on('resource', this.loop.wake);
    replicas.onGap(this.loop.wake);
  }

  /** Projects share resources, so the lock on a project does not keep two claims apart. */
  lock(tx: Transaction, resource: string): Promise<unknown> {
    return tx.lock(`dispatcher resource ${resource}`);
  }

  async isDueToAnother({ id, exclusive }: Candidate): Promise<boolean> {
    const next = exclusive ? await this.nextHolder(exclusive) : undefined;
    return next !== undefined && next.id !== id;
  }

  /** The oldest waiter that could start now, on any replica. One that could not holds up nobody. */
  private async nextHolder(resource: string): Promise<Candidate | undefined> {
    const db = this.database.manager;
    const waiters = await resourceWaiters(db, resource);
    if (waiters.length === 0) return undefined;
    const [runners, load] = await Promise.all([connectedRunners(db), readLoad(db)]);
    return waiters.find((job) => !isWait(judge(job, runners, load)));
  }

  private async markWaiters(): Promise<number | undefined> {
    const outdated = await this.database.manager.query<{ resource: string; held: boolean }[]>(
      `SELECT DISTINCT job.exclusive AS resource, holder.id IS NOT NULL AS held
         FROM job LEFT JOIN job AS holder
           ON holder.state = 'running' AND holder.exclusive = job.exclusive
        WHERE job.state = 'queued' AND job.exclusive IS NOT NULL
          AND job.waits_for_resource <> (holder.id IS NOT NULL)`,
    );
    let someLeft = false;
    for (const { resource, held } of outdated) {
      // While it passes to the next holder the others go on waiting, and their cards stay parked.
      if (!held && (await this.nextHolder(resource))) continue;
      if (await this.database.transaction((tx) => this.mark(tx, resource, held))) someLeft = true;
    }
    return someLeft ? HELD_JOBS_MS : undefined;
  }

  /** Returns whether any waiter is left for the next pass. */
  private async mark(tx: Transaction, exclusive: string, held: boolean): Promise<boolean> {
    await this.lock(tx, exclusive);
    if (held !== (await tx.existsBy(JobRow, { exclusive, state: 'running' }))) return false;
    const where = { exclusive, state: 'queued', waitsForResource: !held } as const;
    const { changed, someLeft } = await this.jobs.changeFree(tx, where, { waitsForResource: held });
    await tx.query('UPDATE job SET resource_turn = arrival WHERE id = ANY($1)', [changed]);
    return someLeft;
  }
}
