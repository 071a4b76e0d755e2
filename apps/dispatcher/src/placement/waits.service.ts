import { Injectable } from '@nestjs/common';
import type { JobWait } from '#contracts/dispatcher/v1/queue';
import { Database } from '#database';
import { ReplicasService } from '../replicas/replicas.service.js';
import { connectedRunners, readLoad, type Runner } from '../runners/runner.js';
import { candidatesWithPlace } from './candidates.js';
import { evaluateMany } from './rules.js';
import { isWait, queued } from './rules/rule.js';

/** The cache also expires, in case an announcement about a runner is lost. */
const RUNNER_CACHE_MS = 5000;

/** Explains why jobs have not started, using the placement rules and a fixed number of queries. */
@Injectable()
export class WaitsService {
  /** Runners are cached, since reading a thousand of them takes longer than reading a board. */
  private cached?: { runners: Promise<Runner[]>; until: number };

  constructor(
    private readonly database: Database,
    replicas: ReplicasService,
  ) {
    replicas.on('presence', () => (this.cached = undefined));
  }

  async explain(project: string, ids: string[]): Promise<JobWait[]> {
    const db = this.database.manager;
    const [jobs, load] = await Promise.all([candidatesWithPlace(db, project, ids), readLoad(db)]);
    if (jobs.length === 0) return [];
    const evaluate = evaluateMany(await this.runners(), load);
    return jobs.map((job) => {
      const result = evaluate(job);
      const wait = isWait(result) ? result : queued(job, 'a runner is free and about to take it');
      return { job: job.id, place: job.place ?? 0, ...wait };
    });
  }

  private runners(): Promise<Runner[]> {
    if (!this.cached || this.cached.until < Date.now()) {
      const runners = connectedRunners(this.database.manager);
      runners.catch(() => (this.cached = undefined));
      this.cached = { runners, until: Date.now() + RUNNER_CACHE_MS };
    }
    return this.cached.runners;
  }
}
