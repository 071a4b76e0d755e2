import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Activity, type Job, Progress } from '#contracts/dispatcher/v1/job';
import { Database, sqlStateOf, type Transaction } from '#database';
import { hashToken, newToken } from '#identity';
import { currentTraceparent, inSpan } from '#telemetry';
import type { JobRow } from '../jobs/job.entity.js';
import { JobStore } from '../jobs/job.store.js';
import { accountOf } from '../limits/account.js';
import { countStart } from '../metrics/attempt.metrics.js';
import type { Link } from '../runners/link.js';
import { candidates } from './candidate.query.js';
import { type Pick, Plan } from './plan.js';
import { Resources } from './resources.loop.js';
import { isWait } from './rules/rule.js';

/** An upsert, since a check may come before the project's settings do. */
const LOCK_PROJECTS = `INSERT INTO project (key) SELECT DISTINCT unnest($1::text[]) ORDER BY 1
   ON CONFLICT (key) DO UPDATE SET max_rounds = project.max_rounds WHERE false`;

/** It fails for want of a runner if the stream is no longer the one that counts. */
const ADD_ATTEMPT = `INSERT INTO attempt (id, job, number, token_hash, account, runner)
   VALUES ($1, $2, $3, $4, $5, (SELECT id FROM runner WHERE id = $6 AND link = $7 FOR SHARE))`;
const NOT_NULL_VIOLATION = '23502';

/** Gives jobs to the runners that are connected here. */
@Injectable()
export class Claims {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobStore,
    private readonly resources: Resources,
  ) {}

  /**
   * The jobs were chosen without a lock, so the rules are asked once more under it. Whatever
   * follows one that has changed is left for the next plan, which keeps the order.
   */
  async claim({ picks, loadBefore }: Plan): Promise<void> {
    const claiming = this.database.transaction(async (tx) => {
      const [rows, present] = await this.lock(tx, picks);
      const plan = new Plan(loadBefore);
      for (const { job: chosen, link } of picks) {
        const row = rows.find(({ id }) => id === chosen.id);
        const job = present.find(({ id }) => id === chosen.id);
        if (!job || row?.state !== 'queued' || row.lane !== chosen.lane) return;
        if (isWait(plan.judge(job, [link.runner]))) return;
        plan.add({ job, link });
        await inSpan('assign job', spanOf(row, link), () => this.assign(tx, row, link));
      }
    });
    await claiming.catch((error: unknown) => {
      // A stream that has closed is no failure, and the next plan goes without it.
      if (picks.every(({ link }) => link.open)) throw error;
    });
  }

  private async lock(tx: Transaction, picks: Pick[]) {
    const ids = picks.map(({ job }) => job.id);
    await tx.query(LOCK_PROJECTS, [picks.map(({ job }) => job.project)]);
    for (const { job } of picks) {
      if (job.exclusive) await this.resources.lock(tx, job.exclusive);
    }
    return Promise.all([this.jobs.lockFirstAndFree(tx, ids), candidates(tx, ids)]);
  }

  private async assign(tx: Transaction, job: JobRow, link: Link): Promise<void> {
    const { runner } = link;
    const attempt = randomUUID();
    const token = newToken('round');
    const number = job.attempts + 1;
    const account = accountOf(job.spec, runner);
    const values = [attempt, job.id, number, hashToken(token), account, runner.id, link.id];
    await tx.query(ADD_ATTEMPT, values).catch((error: unknown) => {
      if (sqlStateOf(error) === NOT_NULL_VIOLATION) link.supersede();
      throw error;
    });

    const assignment = { attempt, token, job: resuming(job), traceparent: currentTraceparent() };
    tx.afterCommit(() => link.send({ assignment }));
    tx.afterCommit(() => countStart(job));
    await this.jobs.change(tx, job, {
      state: 'running',
      waitsForResource: false,
      limitedUntil: null,
      attempts: number,
      runner: runner.id,
      progress: Progress.create({ ...job.progress, activity: Activity.STARTING }),
      startTime: job.startTime ?? new Date(),
    });
  }
}

function spanOf({ id, card, traceparent }: JobRow, { runner }: Link) {
  const attributes = {
    'yardmaster.service': 'dispatcher',
    'yardmaster.card': card,
    'yardmaster.job': id,
    'yardmaster.runner': runner.id,
  };
  return { parent: traceparent, attributes };
}

/**
 * A later attempt learns where the work of the earlier ones forked, and whether they pushed. A round that a usage limit cut
 * short also goes on with its own conversation.
 */
function resuming({ spec, limitedAttempts, progress }: JobRow): Job {
  const { round } = spec;
  if (!round || !progress) return spec;
  const session = (limitedAttempts > 0 && progress.session) || round.session;
  const forkPoints = [...new Set(round.forkPoints.concat(progress.forkPoint ?? []))];
  const newBranch = round.newBranch && !progress.commit;
  return { ...spec, round: { ...round, session, forkPoints, newBranch } };
}
