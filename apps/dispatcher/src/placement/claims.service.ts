import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Activity, type Job, Progress } from '#contracts/dispatcher/v1/job';
import { Database, type Transaction } from '#database';
import { hashToken, newToken } from '#identity';
import { currentTraceparent, inSpan } from '#telemetry';
import type { JobRow } from '../jobs/job.entity.js';
import { JobStore } from '../jobs/job.store.js';
import { accountOf } from '../limits/account.js';
import { countStart } from '../metrics/attempt.metrics.js';
import type { Link } from '../runners/link.js';
import { Links } from '../runners/links.service.js';
import { connectedRunners, type Load, readLoad, type Runner } from '../runners/runner.query.js';
import { type Candidate, candidate } from './candidate.query.js';
import { Resources } from './resources.loop.js';
import { judge } from './rules.js';
import { isWait } from './rules/rule.js';

export interface Capacity {
  runners: Runner[];
  load: Load;
}

/** Gives jobs to the runners that are connected here. */
@Injectable()
export class Claims {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobStore,
    private readonly links: Links,
    private readonly resources: Resources,
  ) {}

  /** Good until the next claim, since only this replica adds to the load of its runners. */
  async capacity(): Promise<Capacity> {
    const runners = this.links.runners();
    return { runners, load: await readLoad(this.database.manager) };
  }

  /**
   * `tried`: the job has started or something has changed, so look again. `waits`: so does its
   * whole lane. `elsewhere`: another replica will start it.
   */
  async place(job: Candidate, { runners, load }: Capacity) {
    const verdict = judge(job, [...runners, ...(await this.preferredElsewhere(job))], load);
    if (isWait(verdict)) return 'waits';
    const runner = verdict.reduce((a, b) => (load(b, job.kind) < load(a, job.kind) ? b : a));
    const link = this.links.of(runner.id);
    if (!link) return runners.includes(runner) ? 'tried' : 'elsewhere';
    // Its load was read before it arrived.
    if (link.runner !== runner) return 'tried';
    if (await this.resources.isDueToAnother(job)) return 'waits';

    const attributes = {
      'yardmaster.service': 'dispatcher',
      'yardmaster.card': job.card,
      'yardmaster.job': job.id,
      'yardmaster.runner': runner.id,
    };
    await inSpan('assign job', { parent: job.traceparent, attributes }, () =>
      this.database.transaction((tx) => this.claim(tx, job, link, load)),
    );
    return 'tried';
  }

  private async preferredElsewhere({ preferredRunner }: Candidate): Promise<Runner[]> {
    if (!preferredRunner || this.links.of(preferredRunner)) return [];
    return connectedRunners(this.database.manager, preferredRunner);
  }

  /** The job was chosen without a lock, so the rules are asked once more under it. */
  private async claim(tx: Transaction, chosen: Candidate, link: Link, load: Load): Promise<void> {
    // An upsert, since a check may come before the project's settings do.
    await tx.query(
      `INSERT INTO project (key) VALUES ($1)
       ON CONFLICT (key) DO UPDATE SET max_rounds = project.max_rounds`,
      [chosen.project],
    );
    if (chosen.exclusive) await this.resources.lock(tx, chosen.exclusive);
    const job = await this.jobs.lock(tx, chosen.id);
    if (job.state !== 'queued' || job.lane !== chosen.lane) return;
    const present = await candidate(tx, job.id);
    if (present && !isWait(judge(present, [link.runner], load))) await this.assign(tx, job, link);
  }

  private async assign(tx: Transaction, job: JobRow, link: Link): Promise<void> {
    const attempt = randomUUID();
    const token = newToken('round');
    const number = job.attempts + 1;
    const linked = await tx.query<unknown[]>(
      `INSERT INTO attempt (id, job, number, runner, token_hash, account)
       SELECT $1, $2, $3, id, $4, $7 FROM runner WHERE id = $5 AND link = $6 FOR SHARE
       RETURNING 1`,
      [
        attempt,
        job.id,
        number,
        hashToken(token),
        link.runner.id,
        link.id,
        accountOf(job.spec, link.runner),
      ],
    );
    if (linked.length === 0) return link.supersede();

    const assignment = { attempt, token, job: resuming(job), traceparent: currentTraceparent() };
    tx.afterCommit(() => link.send({ assignment }));
    tx.afterCommit(() => countStart(job));
    await this.jobs.change(tx, job, {
      state: 'running',
      waitsForResource: false,
      limitedUntil: null,
      attempts: number,
      runner: link.runner.id,
      progress: Progress.create({ ...job.progress, activity: Activity.STARTING }),
      startTime: job.startTime ?? new Date(),
    });
  }
}

/** A round that a usage limit cut short goes on with its own conversation. */
function resuming({ spec, limitedAttempts, progress }: JobRow): Job {
  if (!spec.round || limitedAttempts === 0) return spec;
  return { ...spec, round: { ...spec.round, session: progress?.session ?? spec.round.session } };
}
