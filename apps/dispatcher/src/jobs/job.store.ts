import { Injectable } from '@nestjs/common';
import type { FindOptionsWhere } from 'typeorm';
import { Outbox, topics } from '#bus';
import { JobState, Outcome, type Result } from '#contracts/dispatcher/v1/job';
import { selectRows, type Transaction } from '#database';
import { Replicas } from '../replicas.service.js';
import { JobRow } from './job.entity.js';

const STATES = { queued: JobState.QUEUED, running: JobState.RUNNING, ended: JobState.ENDED };

const RETIRE = `UPDATE job SET listed = false WHERE id = ANY($1::text[])`;

/** How soon to come back for jobs that `changeFree` had to leave. */
export const HELD_JOBS_MS = 50;

export type JobChange = Partial<JobRow>;

export function ended(outcome: { result: Result } & Partial<Outcome>): JobChange {
  return {
    state: 'ended',
    outcome: Outcome.create(outcome),
    endTime: new Date(),
    waitsForResource: false,
    limitedUntil: null,
  };
}

/** Every write to a job goes through here, so that its owner and the replicas hear of it. */
@Injectable()
export class JobStore {
  constructor(
    private readonly outbox: Outbox,
    private readonly replicas: Replicas,
  ) {}

  /** Locks and reads those that a condition on the table `job` names. */
  lockWhere(tx: Transaction, condition: string, values: unknown[]): Promise<JobRow[]> {
    return selectRows(tx, JobRow, `WHERE ${condition} ORDER BY id FOR NO KEY UPDATE`, values);
  }

  /** Waiting for the others as well could deadlock with a transaction that holds them. */
  async lockFirstAndFree(tx: Transaction, [first, ...others]: string[]): Promise<JobRow[]> {
    const free = 'WHERE id = ANY($1) FOR NO KEY UPDATE SKIP LOCKED';
    const locked = await Promise.all([
      this.lockWhere(tx, 'id = $1', [first]),
      others.length > 0 ? selectRows(tx, JobRow, free, [others]) : [],
    ]);
    return locked.flat();
  }

  async add(tx: Transaction, job: JobRow): Promise<void> {
    await tx.insert(JobRow, job);
    // An owner takes its job to be queued until it hears otherwise.
    if (job.state !== 'queued') this.publish(tx, job);
    this.wakeReplicas(tx, job);
  }

  /** The transaction must hold the job's lock. */
  async change(tx: Transaction, before: JobRow, change: JobChange): Promise<void> {
    const job = { ...before, ...change };
    await tx.update(JobRow, job.id, change);
    this.publish(tx, job);
    if (change.state || (change.spec && job.state === 'queued')) this.wakeReplicas(tx, job);
  }

  /**
   * For a change after which a job no longer matches. It leaves those that another transaction
   * holds: a group of events locks jobs in any order, so waiting for one could deadlock.
   */
  async changeFree(tx: Transaction, where: FindOptionsWhere<JobRow>, change: JobChange) {
    const lock = { mode: 'pessimistic_write', onLocked: 'skip_locked' } as const;
    const jobs = await tx.find(JobRow, { where, lock });
    for (const job of jobs) await this.change(tx, job, change);
    return { changed: jobs.map(({ id }) => id), someLeft: await tx.existsBy(JobRow, where) };
  }

  /** For ended jobs that their owner no longer lists, and so has seen end. */
  async retire(tx: Transaction, ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    await tx.query(RETIRE, [ids]);
    this.outbox.retire(tx, topics.jobStatus, ids);
  }

  private publish(tx: Transaction, job: JobRow): void {
    const { id, owner, project, card, state, waitsForResource } = job;
    const status = {
      id,
      owner,
      project,
      card,
      state: STATES[state],
      waitsForResource,
      limitedUntil: job.limitedUntil ?? undefined,
      runner: job.runner ?? undefined,
      progress: job.progress ?? undefined,
      outcome: job.outcome ?? undefined,
      startTime: job.startTime ?? undefined,
      endTime: job.endTime ?? undefined,
    };
    const live = job.listed || state !== 'ended';
    this.outbox.put(tx, topics.jobStatus, status, { live });
  }

  /** A start wakes them too: it may fill the preferred runner for which a replica has left a job. */
  private wakeReplicas(tx: Transaction, { state, lane, exclusive }: JobRow): void {
    tx.afterCommit(() => {
      this.replicas.tell('opening', state === 'queued' ? { lane } : {});
      if (exclusive) this.replicas.tell('resource', {});
    });
  }
}
