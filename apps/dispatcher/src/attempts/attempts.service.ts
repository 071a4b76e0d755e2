import { Injectable } from '@nestjs/common';
import { LessThan } from 'typeorm';
import { Activity, Job, type Progress, Result, type Usage } from '#contracts/dispatcher/v1/job';
import type { Attempt } from '#contracts/dispatcher/v1/queue';
import { Instruction, type ReportAttemptRequest } from '#contracts/dispatcher/v1/runner';
import { Database, queryPrepared, type Transaction } from '#database';
import { Refusal } from '#refusal';
import { countLoss } from '../jobs/job-metrics.js';
import { type JobEntity, specColumns } from '../jobs/job.entity.js';
import { ended, type JobChange, JobsService } from '../jobs/jobs.service.js';
import { ReplicasService } from '../replicas/replicas.service.js';
import { DispatcherSettings } from '../settings.js';
import { AttemptEntity } from './attempt.entity.js';
import { withinLimits } from './outcome-limits.js';

/** This allows for bad luck, but a job that crashes runners cannot go through the whole fleet. */
const MOST_ATTEMPTS = 5;

const JOB_OF_ATTEMPT = 'id = (SELECT job FROM attempt WHERE id = $1 AND runner = $2)';

/** Fencing: this renews nothing unless the attempt is still live and belongs to this runner. */
const RENEW = `WITH renewed AS (
     UPDATE attempt SET state = $3, renewed_at = now()
      WHERE id = $1 AND runner = $2 AND state = 'live' RETURNING account)
   SELECT account FROM renewed`;

export type LiveAttempt = Pick<AttemptEntity, 'id' | 'job' | 'runner'>;

/** Records runners' reports on their attempts, and ends the attempts that are lost. */
@Injectable()
export class AttemptsService {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobsService,
    private readonly replicas: ReplicasService,
    private readonly settings: DispatcherSettings,
  ) {}

  async find(by: 'id' | 'token_hash', value: string): Promise<Attempt | undefined> {
    const [row] = await queryPrepared<Attempt & { spec: Buffer }>(
      this.database.manager,
      `SELECT attempt.id, number, attempt.job, project, card, attempt.runner, kind, spec,
              attempt.state = 'live' AS live
         FROM attempt JOIN job ON job.id = attempt.job WHERE attempt.${by} = $1`,
      [value],
    );
    if (!row) return undefined;
    const { spec, ...attempt } = row;
    return { ...attempt, kind: Job.decode(spec).round?.kind ?? attempt.kind };
  }

  async report(runner: string, { attempt: id, progress, outcome }: ReportAttemptRequest) {
    if (outcome?.result === Result.UNSPECIFIED) {
      throw new Refusal('INVALID_ARGUMENT', 'RESULT', 'The outcome has no result; give it one.');
    }
    await this.database.transaction(async (tx) => {
      const [[job], [attempt]] = await Promise.all([
        this.jobs.lockWhere(tx, JOB_OF_ATTEMPT, [id, runner]),
        queryPrepared<{ account: string }>(tx, RENEW, [id, runner, outcome ? 'reported' : 'live']),
      ]);
      if (!job) throw stale();
      if (!attempt) {
        // Fencing: only a repeated outcome succeeds, since success would let the runner push.
        if (outcome && (await tx.existsBy(AttemptEntity, { id, state: 'reported' }))) return;
        throw stale();
      }
      if (!progress && !outcome) return;
      if (outcome?.result === Result.LIMITED) {
        if (!outcome.signInRefused) {
          await this.recordUsageLimit(tx, attempt.account, outcome.resetTime);
        }
        const last = progress ? acrossAttempts(job, progress) : job.progress;
        return this.jobs.change(tx, job, afterLimit({ ...job, progress: last }));
      }
      await this.jobs.change(tx, job, {
        ...(progress && { progress: acrossAttempts(job, progress) }),
        ...(outcome && ended(withinLimits(outcome))),
      });
    });
  }

  /** Takes the job from an attempt, unless it has ended or has been renewed since `silentSince`. */
  async lose({ id, job: jobId, runner }: LiveAttempt, silentSince?: Date): Promise<void> {
    await this.database.transaction(async (tx) => {
      const [job] = await this.jobs.lockWhere(tx, 'id = $1', [jobId]);
      const { affected } = await tx.update(
        AttemptEntity,
        { id, state: 'live', ...(silentSince && { renewedAt: LessThan(silentSince) }) },
        { state: 'lost' },
      );
      if (!job || !affected) return;
      await this.jobs.change(tx, job, afterLoss(job));
      tx.afterCommit(() => countLoss(job));
      const instruction = Instruction.create({ attempt: id, stale: true });
      tx.afterCommit(() => this.replicas.announce('instruction', { runner, instruction }));
    });
  }

  /**
   * A reset time in the past is ignored, or the round would retry in a tight loop. One in the far
   * future is capped, since no subscription's period is longer than a month.
   */
  private async recordUsageLimit(
    tx: Transaction,
    account: string,
    resetTime?: Date,
  ): Promise<void> {
    await tx.query(
      `INSERT INTO usage_limit VALUES ($1, CASE
         WHEN $2::timestamptz > now() THEN least($2, now() + interval '32 days')
         ELSE now() + $3 * interval '1 millisecond' END)
       ON CONFLICT (account) DO UPDATE
         SET reset_time = greatest(usage_limit.reset_time, excluded.reset_time)`,
      [account, resetTime, this.settings.LIMIT_PAUSE_MS],
    );
    tx.afterCommit(() => this.replicas.announce('limit', {}));
  }
}

function acrossAttempts({ progress: before, lostUsage }: JobEntity, progress: Progress): Progress {
  const total = (field: keyof Usage) => {
    const [lost, own] = [lostUsage?.[field], progress.usage?.[field]];
    return lost === undefined ? own : lost + (own ?? 0);
  };
  return {
    ...progress,
    // An earlier attempt's commit is on the branch, even before this attempt reports one.
    commit: progress.commit ?? before?.commit,
    session: progress.session ?? before?.session,
    forkPoint: progress.forkPoint ?? before?.forkPoint,
    usage: lostUsage
      ? {
          inputTokens: total('inputTokens'),
          outputTokens: total('outputTokens'),
          costUsd: total('costUsd'),
        }
      : progress.usage,
  };
}

function afterLimit(job: JobEntity): JobChange {
  if (job.stop) return { progress: job.progress, ...ended({ result: Result.STOPPED }) };
  return { ...queuedAgain(job), limitedAttempts: job.limitedAttempts + 1 };
}

function afterLoss(job: JobEntity): JobChange {
  if (job.stop) return ended({ result: Result.STOPPED });
  if (job.spec.deploy) {
    const summary = 'Its runner lost the job, which may have done all of its work, some or none.';
    return ended({ result: Result.FAILED, summary });
  }
  const attempts = job.attempts - job.limitedAttempts;
  if (attempts >= MOST_ATTEMPTS) {
    const summary = `The job lost its runner ${attempts} times; check the runners' logs, memory and network, then run it again.`;
    return ended({ result: Result.FAILED, summary });
  }
  return queuedAgain(job);
}

function queuedAgain({ spec, progress }: JobEntity): JobChange {
  return {
    ...specColumns(spec),
    state: 'queued',
    queueTime: new Date(),
    lostUsage: progress?.usage ?? null,
    progress: progress && {
      ...progress,
      activity: Activity.UNSPECIFIED,
      requests: [],
      silentSince: undefined,
    },
  };
}

function stale(): Refusal {
  const sentence = 'This attempt does not hold its job; end it, save its work and push nothing.';
  return new Refusal('FAILED_PRECONDITION', 'STALE_ATTEMPT', sentence);
}
