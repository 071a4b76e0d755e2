import { Injectable } from '@nestjs/common';
import { Outbox, topics } from '#bus';
import { JobState, Outcome, type Result } from '#contracts/dispatcher/v1/job';
import type { Transaction } from '#database';
import { Replicas } from '../replicas.service.js';
import { JobRow } from './job.entity.js';

const STATES = { queued: JobState.QUEUED, running: JobState.RUNNING, ended: JobState.ENDED };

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

  lock(tx: Transaction, id: string): Promise<JobRow> {
    return tx.findOneOrFail(JobRow, { where: { id }, lock: { mode: 'pessimistic_write' } });
  }

  async add(tx: Transaction, job: JobRow): Promise<void> {
    await tx.insert(JobRow, job);
    await this.publish(tx, job);
    this.wakeReplicas(tx, job);
  }

  /** The transaction must hold the job's lock. */
  async change(tx: Transaction, before: JobRow, change: JobChange): Promise<void> {
    const job = { ...before, ...change };
    await tx.update(JobRow, job.id, change);
    await this.publish(tx, job);
    if (change.state || (change.spec && job.state === 'queued')) this.wakeReplicas(tx, job);
  }

  /** For ended jobs that their owner no longer lists, and so has seen end. */
  async retire(tx: Transaction, ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    await tx.update(JobRow, ids, { listed: false });
    await this.outbox.retire(tx, topics.jobStatus, ids);
  }

  private publish(tx: Transaction, job: JobRow): Promise<void> {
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
    return this.outbox.put(tx, topics.jobStatus, status, { live });
  }

  /** A start is an opening too: it may take the slot for which a job that preferred it was left. */
  private wakeReplicas(tx: Transaction, { state, lane, exclusive }: JobRow): void {
    tx.afterCommit(() => {
      this.replicas.tell('opening', state === 'queued' ? { lane } : {});
      if (exclusive) this.replicas.tell('resource', {});
    });
  }
}
