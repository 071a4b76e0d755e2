import { Injectable } from '@nestjs/common';
import type { FindOptionsWhere } from 'typeorm';
import { Outbox, topics } from '#bus';
import { JobState, Outcome, type Result } from '#contracts/dispatcher/v1/job';
import { ChangeTracker, queryPrepared, selectRows, textList, type Transaction } from '#database';
import { Retention } from '#service';
import { ReplicasService } from '../replicas/replicas.service.js';
import { JobEntity } from './job.entity.js';

const STATES = { queued: JobState.QUEUED, running: JobState.RUNNING, ended: JobState.ENDED };

const RETIRE = `UPDATE job SET listed = false WHERE id = ANY(${textList('$1')})`;

/** How soon to retry the jobs that `changeUnlocked` had to skip. */
export const LOCKED_RETRY_MS = 50;

export type JobChange = Partial<JobEntity>;

export function ended(outcome: { result: Result } & Partial<Outcome>): JobChange {
  return {
    state: 'ended',
    outcome: Outcome.create(outcome),
    endTime: new Date(),
    waitsForResource: false,
    limitedUntil: null,
    signInProblem: null,
  };
}

/** Every write to a job goes through here, so that its owner and the replicas are notified. */
@Injectable()
export class JobsService {
  constructor(
    private readonly outbox: Outbox,
    private readonly replicas: ReplicasService,
    retention: Retention,
  ) {
    // Deletes jobs, with their attempts, long after their owners have seen them end. A deploy is
    // kept for ever, since a deleted job that was listed again would run again.
    retention.deletes(
      'job',
      `state = 'ended' AND NOT listed AND kind <> 'deploy' AND end_time < $1`,
      () => [retention.events.cutOff()],
    );
  }

  /** Locks and reads the jobs that match an SQL condition. */
  lockWhere(tx: Transaction, condition: string, values: unknown[]): Promise<JobEntity[]> {
    return selectRows(tx, JobEntity, `WHERE ${condition} ORDER BY id FOR NO KEY UPDATE`, values);
  }

  /** Waits for the first job's lock, and skips other locked jobs, since waiting could deadlock. */
  async lockFirstSkipLocked(tx: Transaction, [first, ...others]: string[]): Promise<JobEntity[]> {
    const free = `WHERE id = ANY(${textList('$1')}) FOR NO KEY UPDATE SKIP LOCKED`;
    const locked = await Promise.all([
      this.lockWhere(tx, 'id = $1', [first]),
      others.length > 0 ? selectRows(tx, JobEntity, free, [others]) : [],
    ]);
    return locked.flat();
  }

  async add(tx: Transaction, job: JobEntity): Promise<void> {
    await new ChangeTracker(tx).save(Object.assign(new JobEntity(), job));
    // An owner assumes that its job is queued until it gets a status.
    if (job.state !== 'queued') this.publish(tx, job);
    this.wakeReplicas(tx, job);
  }

  /** The transaction must hold the job's lock. */
  async change(tx: Transaction, before: JobEntity, change: JobChange): Promise<void> {
    const tracker = new ChangeTracker(tx);
    const job = Object.assign(new JobEntity(), before);
    tracker.track(job);
    await tracker.save(Object.assign(job, change));
    this.publish(tx, job);
    if (change.state || (change.spec && job.state === 'queued')) this.wakeReplicas(tx, job);
  }

  /**
   * Changes the matching jobs, which must no longer match afterwards. Locked jobs are skipped: a
   * group of events locks jobs in any order, so waiting for one could deadlock.
   */
  async changeUnlocked(tx: Transaction, where: FindOptionsWhere<JobEntity>, change: JobChange) {
    const lock = { mode: 'pessimistic_write', onLocked: 'skip_locked' } as const;
    const jobs = await tx.find(JobEntity, { where, lock });
    for (const job of jobs) await this.change(tx, job, change);
    return { changed: jobs.map(({ id }) => id), someLeft: await tx.existsBy(JobEntity, where) };
  }

  /** Stops repeating the status of ended jobs that their owner no longer lists. */
  async retire(tx: Transaction, ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    await queryPrepared(tx, RETIRE, [ids]);
    this.outbox.retire(tx, topics.jobStatus, ids);
  }

  private publish(tx: Transaction, job: JobEntity): void {
    const { id, owner, project, card, state, waitsForResource } = job;
    const status = {
      id,
      owner,
      project,
      card,
      state: STATES[state],
      waitsForResource,
      limitedUntil: job.limitedUntil ?? undefined,
      signInProblem: job.signInProblem ?? undefined,
      runner: job.runner ?? undefined,
      progress: job.progress ?? undefined,
      outcome: job.outcome ?? undefined,
      startTime: job.startTime ?? undefined,
      endTime: job.endTime ?? undefined,
    };
    const live = job.listed || state !== 'ended';
    this.outbox.put(tx, topics.jobStatus, status, { live });
  }

  /** A start also wakes the replicas: it may fill a preferred runner that a job was waiting for. */
  private wakeReplicas(tx: Transaction, { state, lane, exclusive }: JobEntity): void {
    tx.afterCommit(() => {
      this.replicas.announce('opening', state === 'queued' ? { lane } : {});
      if (exclusive) this.replicas.announce('resource', {});
    });
  }
}
