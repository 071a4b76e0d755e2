import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Activity, type Job, Progress } from '#contracts/dispatcher/v1/job';
import { Database, queryPrepared, sqlStateOf, type Transaction } from '#database';
import { hashToken, newToken } from '#identity';
import { currentTraceparent, inSpan } from '#telemetry';
import { countStart } from '../jobs/job-metrics.js';
import type { JobEntity } from '../jobs/job.entity.js';
import { JobsService } from '../jobs/jobs.service.js';
import type { RunnerStream } from '../runners/runner-stream.js';
import { accountOf } from '../runners/runner.js';
import { Batch } from './batch.js';
import { candidates } from './candidates.js';
import { ResourcesService } from './resources.service.js';
import { isWait } from './rules/rule.js';

/** Locks by upsert, since a check may be queued before the project's settings have arrived. */
const LOCK_PROJECTS = `INSERT INTO project (key) SELECT DISTINCT unnest($1::text[]) ORDER BY 1
   ON CONFLICT (key) DO UPDATE SET max_rounds = project.max_rounds WHERE false`;

/**
 * Fencing: the claim fails if this runner has since reconnected on a newer stream. The subquery
 * then finds no runner, which violates the column's NOT NULL.
 */
const ADD_ATTEMPT = `INSERT INTO attempt (id, job, number, token_hash, account, runner)
   VALUES ($1, $2, $3, $4, $5, (SELECT id FROM runner WHERE id = $6 AND link = $7 FOR SHARE))`;
const NOT_NULL_VIOLATION = '23502';

/** Assigns jobs to the runners that are connected to this replica. */
@Injectable()
export class ClaimsService {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobsService,
    private readonly resources: ResourcesService,
  ) {}

  /**
   * The batch was chosen without a lock, so the rules are evaluated again under the lock. At the
   * first job that no longer passes, the rest are left for the next batch, which keeps the order.
   */
  async claim({ placements, loadBefore }: Batch): Promise<void> {
    const claiming = this.database.transaction(async (tx) => {
      const ids = placements.map(({ job }) => job.id);
      const resources = placements.flatMap(({ job }) => job.exclusive || []);
      // These run in order, so the jobs are read once all the locks are held.
      const [, , rows, present] = await Promise.all([
        queryPrepared(tx, LOCK_PROJECTS, [placements.map(({ job }) => job.project)]),
        Promise.all(resources.map((resource) => this.resources.lock(tx, resource))),
        this.jobs.lockFirstSkipLocked(tx, ids),
        candidates(tx, ids),
      ]);
      const batch = new Batch(loadBefore);
      for (const { job: chosen, stream } of placements) {
        const row = rows.find(({ id }) => id === chosen.id);
        const job = present.find(({ id }) => id === chosen.id);
        if (!job || row?.state !== 'queued' || row.lane !== chosen.lane) return;
        if (isWait(batch.evaluate(job, [stream.runner]))) return;
        batch.add({ job, stream });
        await inSpan('assign job', spanOf(row, stream), () => this.assign(tx, row, stream));
      }
    });
    await claiming.catch((error: unknown) => {
      // A stream that has closed is not an error. The next batch is chosen without that runner.
      if (placements.every(({ stream }) => stream.open)) throw error;
    });
  }

  private async assign(tx: Transaction, job: JobEntity, stream: RunnerStream): Promise<void> {
    const { runner } = stream;
    const attempt = randomUUID();
    const token = newToken('round');
    const number = job.attempts + 1;
    const account = accountOf(job.spec, runner);
    const values = [attempt, job.id, number, hashToken(token), account, runner.id, stream.id];
    await queryPrepared(tx, ADD_ATTEMPT, values).catch((error: unknown) => {
      if (sqlStateOf(error) === NOT_NULL_VIOLATION) stream.supersede();
      throw error;
    });

    const assignment = { attempt, token, job: resuming(job), traceparent: currentTraceparent() };
    tx.afterCommit(() => stream.send({ assignment }));
    tx.afterCommit(() => countStart(job));
    await this.jobs.change(tx, job, {
      state: 'running',
      waitsForResource: false,
      limitedUntil: null,
      signInProblem: null,
      attempts: number,
      runner: runner.id,
      progress: Progress.create({ ...job.progress, activity: Activity.STARTING }),
      startTime: job.startTime ?? new Date(),
    });
  }
}

function spanOf({ id, card, traceparent }: JobEntity, { runner }: RunnerStream) {
  const attributes = {
    'yardmaster.service': 'dispatcher',
    'yardmaster.card': card,
    'yardmaster.job': id,
    'yardmaster.runner': runner.id,
  };
  return { parent: traceparent, attributes };
}

/**
 * Tells a retry where the earlier attempts' work forked, and whether they pushed. A round that a
 * usage limit ended also resumes its conversation.
 */
function resuming({ spec, limitedAttempts, progress }: JobEntity): Job {
  const { round } = spec;
  if (!round || !progress) return spec;
  const session = (limitedAttempts > 0 && progress.session) || round.session;
  const forkPoints = [...new Set(round.forkPoints.concat(progress.forkPoint ?? []))];
  const newBranch = round.newBranch && !progress.commit;
  return { ...spec, round: { ...round, session, forkPoints, newBranch } };
}
