import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { EntityManager } from 'typeorm';
import type { Job } from '#contracts/dispatcher/v1/job';
import { Database } from '#database';
import type { Link } from '../runners/link.js';
import { Links } from '../runners/links.service.js';
import { connectedRunners, readLoad, type Runner } from '../runners/runner.query.js';
import { asIfQueued, type Candidate } from './candidate.query.js';
import { Lanes } from './lanes.service.js';
import { Plan } from './plan.js';
import { Resources } from './resources.loop.js';
import { isWait } from './rules/rule.js';

/** Chooses which jobs start next on the runners that are connected here. */
@Injectable()
export class Planner {
  /** A plan is good until the next claim, so it has the turn until its own claim has ended. */
  readonly turn = pLimit(1);

  constructor(
    private readonly database: Database,
    private readonly lanes: Lanes,
    private readonly links: Links,
    private readonly resources: Resources,
  ) {}

  /** At most so many jobs, the first in order first. Only this replica adds to its runners' load. */
  plan(most: number): Promise<Plan> {
    return this.database.together((db) => this.planIn(db, most));
  }

  /** `coming` are about to be queued. A plan for them need only show who is ahead in each lane. */
  async planIn(
    db: EntityManager,
    most: number,
    coming: Job[] = [],
    passedOver: string[] = [],
  ): Promise<Plan> {
    // Before the load is read, which would not be true of a runner that came later.
    const links = new Map(this.links.all().map((link) => [link.runner, link]));
    const [heads, newcomers, load] = await Promise.all([
      this.lanes.heads(db, coming.length > 0 ? 1 : most, passedOver),
      asIfQueued(
        db,
        coming.filter(({ id }) => !passedOver.includes(id)),
      ),
      readLoad(db),
    ]);
    const jobs = [...heads, ...newcomers].sort(
      (a, b) => +(a.order > b.order) - +(a.order < b.order),
    );
    const plan = new Plan(load);
    const waiting = new Set<string>();
    for (const job of jobs) {
      if (waiting.has(job.lane)) continue;
      if (plan.picks.length === most || !plan.admits(job)) break;
      const link = await this.choose(db, job, plan, links);
      if (link === 'waits') waiting.add(job.lane);
      else if (link !== 'elsewhere') plan.add({ job, link });
      else
        return plan.picks.length > 0
          ? plan
          : this.planIn(db, most, coming, [...passedOver, job.id]);
    }
    return plan;
  }

  /** `waits`: so does its whole lane. `elsewhere`: another replica, or the next plan, starts it. */
  private async choose(db: EntityManager, job: Candidate, plan: Plan, links: Map<Runner, Link>) {
    const verdict = plan.judge(job, [...links.keys(), ...(await this.preferredElsewhere(db, job))]);
    if (isWait(verdict)) return 'waits';
    const load = (runner: Runner) => plan.load(runner, job.kind);
    const link = links.get(verdict.reduce((a, b) => (load(b) < load(a) ? b : a)));
    if (!link) return 'elsewhere';
    return (await this.resources.isDueToAnother(db, job)) ? 'waits' : link;
  }

  private async preferredElsewhere(db: EntityManager, { preferredRunner }: Candidate) {
    if (!preferredRunner || this.links.of(preferredRunner)) return [];
    return connectedRunners(db, preferredRunner);
  }
}
