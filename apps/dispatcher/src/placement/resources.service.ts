import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '#database';
import type { Loop } from '#loop';
import { Loops } from '#service';
import { JobEntity } from '../jobs/job.entity.js';
import { JobsService, LOCKED_RETRY_MS } from '../jobs/jobs.service.js';
import { ReplicasService } from '../replicas/replicas.service.js';
import { connectedRunners, readLoad } from '../runners/runner.js';
import { DispatcherSettings } from '../settings.js';
import { type Candidate, resourceWaiters } from './candidates.js';
import { evaluate } from './rules.js';
import { isWait } from './rules/rule.js';

/** Orders the waiters for each exclusive resource, and tells owners which jobs are waiting. */
@Injectable()
export class ResourcesService {
  private readonly loop: Loop;

  constructor(
    private readonly database: Database,
    private readonly jobs: JobsService,
    replicas: ReplicasService,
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

  /** Projects share resources, so a claim needs this advisory lock as well as its project's. */
  lock(tx: Transaction, resource: string): Promise<unknown> {
    return tx.lock(`dispatcher resource ${resource}`);
  }

  async isAnotherNext({ id, exclusive }: Candidate): Promise<boolean> {
    const next = exclusive ? await this.nextHolder(exclusive) : undefined;
    return next !== undefined && next.id !== id;
  }

  /** The oldest waiter that could start now, on any replica. Blocked waiters are skipped. */
  private async nextHolder(resource: string): Promise<Candidate | undefined> {
    const db = this.database.manager;
    const waiters = await resourceWaiters(db, resource);
    if (waiters.length === 0) return undefined;
    const [runners, load] = await Promise.all([connectedRunners(db), readLoad(db)]);
    return waiters.find((job) => !isWait(evaluate(job, runners, load)));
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
      // During a handover the other waiters stay marked, so that their cards stay parked.
      if (!held && (await this.nextHolder(resource))) continue;
      if (await this.database.transaction((tx) => this.mark(tx, resource, held))) someLeft = true;
    }
    return someLeft ? LOCKED_RETRY_MS : undefined;
  }

  /** Returns whether any waiter was locked, and must be retried. */
  private async mark(tx: Transaction, exclusive: string, held: boolean): Promise<boolean> {
    await this.lock(tx, exclusive);
    if (held !== (await tx.existsBy(JobEntity, { exclusive, state: 'running' }))) return false;
    const where = { exclusive, state: 'queued', waitsForResource: !held } as const;
    const { changed, someLeft } = await this.jobs.changeUnlocked(tx, where, {
      waitsForResource: held,
    });
    await tx.query('UPDATE job SET resource_turn = arrival WHERE id = ANY($1)', [changed]);
    return someLeft;
  }
}
