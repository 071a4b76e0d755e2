import { Injectable } from '@nestjs/common';
import { prepared, type Transaction } from '#database';
import type { JobRow } from '../jobs/job.entity.js';
import { Claims } from './claims.service.js';
import { Lanes } from './lanes.service.js';
import { MOST_IN_A_PLAN } from './plan.js';
import { Planner } from './planner.service.js';

/** It does not wait, since the holder may be waiting for a job that this transaction has locked. */
const LOCK_IF_FREE = prepared('SELECT FROM project WHERE key = $1 FOR NO KEY UPDATE SKIP LOCKED');

/**
 * Starts a job in the transaction that queues it, if it is next, which saves a commit and three
 * round trips. Whatever this leaves queued is the placer's, as any other job is.
 */
@Injectable()
export class Newcomers {
  private readonly offered = new WeakMap<Transaction, JobRow[]>();

  constructor(
    private readonly lanes: Lanes,
    private readonly planner: Planner,
    private readonly claims: Claims,
  ) {}

  /** The jobs of one transaction must be of one project. */
  offer(tx: Transaction, job: JobRow): void {
    if (job.state !== 'queued' || job.exclusive || !this.lanes.notice(job.lane)) return;
    const jobs = this.offered.get(tx) ?? [];
    if (jobs.length === 0) tx.beforeCommit(() => this.start(tx, job.project, jobs));
    jobs.push(job);
    this.offered.set(tx, jobs);
  }

  /** The plan needs no second look: it is made under the project's lock, and nobody sees these jobs. */
  private async start(tx: Transaction, project: string, jobs: JobRow[]): Promise<void> {
    const { turn } = this.planner;
    if (turn.activeCount + turn.pendingCount > 0) return;
    void turn(() => tx.ended);
    const [locked, { picks }] = await Promise.all([
      tx.query<unknown[]>(LOCK_IF_FREE, [project]),
      this.planner.planIn(tx, Math.min(jobs.length, MOST_IN_A_PLAN)),
    ]);
    if (locked.length === 0) return;
    for (const { job, link } of picks) {
      const row = jobs.find(({ id }) => id === job.id);
      if (!row) return;
      await this.claims.assign(tx, row, link);
    }
  }
}
