import { Injectable } from '@nestjs/common';
import type { JobWait } from '#contracts/dispatcher/v1/queue';
import { Database } from '#database';
import { Replicas } from '../replicas.service.js';
import { connectedRunners, readLoad, type Runner } from '../runners/runner.query.js';
import { placedCandidates } from './candidate.query.js';
import { judgeMany } from './rules.js';
import { isWait, queued } from './rules/rule.js';

/** The backstop for news of a runner that was lost. */
const RUNNERS_KNOWN_MS = 5000;

/** Asks the rules that place jobs why these have not started, in the same few queries for any number. */
@Injectable()
export class Waits {
  /** A thousand runners take longer to read than a board does. */
  private known?: { runners: Promise<Runner[]>; until: number };

  constructor(
    private readonly database: Database,
    replicas: Replicas,
  ) {
    replicas.on('presence', () => (this.known = undefined));
  }

  async explain(project: string, ids: string[]): Promise<JobWait[]> {
    const [jobs, load] = await this.database.together((db) =>
      Promise.all([placedCandidates(db, project, ids), readLoad(db)]),
    );
    if (jobs.length === 0) return [];
    const judge = judgeMany(await this.runners(), load);
    return jobs.map((job) => {
      const verdict = judge(job);
      const wait = isWait(verdict) ? verdict : queued(job, 'a runner is free and about to take it');
      return { job: job.id, place: job.place ?? 0, ...wait };
    });
  }

  private runners(): Promise<Runner[]> {
    if (!this.known || this.known.until < Date.now()) {
      const runners = connectedRunners(this.database.manager);
      runners.catch(() => (this.known = undefined));
      this.known = { runners, until: Date.now() + RUNNERS_KNOWN_MS };
    }
    return this.known.runners;
  }
}
