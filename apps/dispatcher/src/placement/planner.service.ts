import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import type { Link } from '../runners/link.js';
import { Links } from '../runners/links.service.js';
import { connectedRunners, readLoad, type Runner } from '../runners/runner.query.js';
import type { Candidate } from './candidate.query.js';
import { Lanes } from './lanes.service.js';
import { Plan } from './plan.js';
import { Resources } from './resources.loop.js';
import { isWait } from './rules/rule.js';

/** Chooses, without a lock, which jobs start next on the runners that are connected here. */
@Injectable()
export class Planner {
  constructor(
    private readonly database: Database,
    private readonly lanes: Lanes,
    private readonly links: Links,
    private readonly resources: Resources,
  ) {}

  /**
   * At most so many jobs, the first in order first. The plan is good until the next claim, since
   * only this replica adds to the load of its runners.
   */
  async plan(most: number, passedOver: string[] = []): Promise<Plan> {
    // Before the load is read, which would not be true of a runner that came later.
    const links = new Map(this.links.all().map((link) => [link.runner, link]));
    const [jobs, load] = await this.database.together((db) =>
      Promise.all([this.lanes.heads(db, most, passedOver), readLoad(db)]),
    );
    const plan = new Plan(load);
    const waiting = new Set<string>();
    for (const job of jobs) {
      if (waiting.has(job.lane)) continue;
      if (plan.picks.length === most || !plan.admits(job)) break;
      const link = await this.choose(job, plan, links);
      if (link === 'waits') waiting.add(job.lane);
      else if (link !== 'elsewhere') plan.add({ job, link });
      else return plan.picks.length > 0 ? plan : this.plan(most, [...passedOver, job.id]);
    }
    return plan;
  }

  /** `waits`: so does its whole lane. `elsewhere`: another replica, or the next plan, starts it. */
  private async choose(job: Candidate, plan: Plan, links: Map<Runner, Link>) {
    const verdict = plan.judge(job, [...links.keys(), ...(await this.preferredElsewhere(job))]);
    if (isWait(verdict)) return 'waits';
    const load = (runner: Runner) => plan.load(runner, job.kind);
    const link = links.get(verdict.reduce((a, b) => (load(b) < load(a) ? b : a)));
    if (!link) return 'elsewhere';
    return (await this.resources.isDueToAnother(job)) ? 'waits' : link;
  }

  private async preferredElsewhere({ preferredRunner }: Candidate) {
    if (!preferredRunner || this.links.of(preferredRunner)) return [];
    return connectedRunners(this.database.manager, preferredRunner);
  }
}
