import { Injectable } from '@nestjs/common';
import type { Job } from '#contracts/dispatcher/v1/job';
import { prepared, type Transaction } from '#database';
import { type JobRow, specColumns } from '../jobs/job.entity.js';
import { Claims } from './claims.service.js';
import { Lanes } from './lanes.service.js';
import { MOST_IN_A_PLAN, type Pick } from './plan.js';
import { Planner } from './planner.service.js';

/** It does not wait, since the holder may be waiting for a job that this transaction has locked. */
const LOCK_IF_FREE = prepared('SELECT FROM project WHERE key = $1 FOR NO KEY UPDATE SKIP LOCKED');

interface Arrival {
  expected: Job[];
  queued: JobRow[];
  picks: Promise<Pick[]>;
}

/**
 * Starts a job in the transaction that queues it, if it is next, which saves a commit and four
 * round trips. Whatever this leaves queued is the placer's, as any other job is.
 */
@Injectable()
export class Newcomers {
  private readonly arrivals = new WeakMap<Transaction, Arrival>();

  constructor(
    private readonly lanes: Lanes,
    private readonly planner: Planner,
    private readonly claims: Claims,
  ) {}

  /** Plans for jobs that may turn out to be new. Those of one transaction are of one project. */
  async expect(tx: Transaction, project: string, specs: Job[]): Promise<void> {
    const hopeful = specs.filter(
      (spec) => !spec.stop && !spec.exclusive && this.lanes.notice(specColumns(spec).lane),
    );
    if (hopeful.length === 0) return;
    const arrival = this.arrivals.get(tx) ?? this.begin(tx, project);
    arrival.expected.push(...hopeful);
    await arrival.picks;
  }

  queued(tx: Transaction, job: JobRow): void {
    if (job.state === 'queued') this.arrivals.get(tx)?.queued.push(job);
  }

  private begin(tx: Transaction, project: string): Arrival {
    const expected: Job[] = [];
    // By then, the other events of a group have named their jobs.
    const picks = Promise.resolve().then(() => this.plan(tx, project, expected));
    const arrival = { expected, queued: [], picks };
    this.arrivals.set(tx, arrival);
    tx.beforeCommit(() => this.start(tx, arrival));
    return arrival;
  }

  private async plan(tx: Transaction, project: string, expected: Job[]): Promise<Pick[]> {
    const { turn } = this.planner;
    // Two events may name one job, and which of them holds is not known yet.
    const distinct = new Set(expected.map(({ id }) => id)).size === expected.length;
    if (!distinct || turn.activeCount + turn.pendingCount > 0) return [];
    void turn(() => tx.ended);
    const [locked, { picks }] = await Promise.all([
      tx.query<unknown[]>(LOCK_IF_FREE, [project]),
      this.planner.planIn(tx, Math.min(expected.length, MOST_IN_A_PLAN), expected),
    ]);
    return locked.length > 0 ? picks : [];
  }

  /** The plan needs no second look: it was made under the project's lock, and nobody sees these jobs. */
  private async start(tx: Transaction, { expected, queued, picks }: Arrival): Promise<void> {
    for (const { job, link } of await picks) {
      const row = queued.find(({ id, spec }) => id === job.id && expected.includes(spec));
      if (!row) return;
      await this.claims.assign(tx, row, link);
    }
  }
}
