import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import type { RunnerStream } from '../runners/runner-stream.js';
import { connectedRunners, readLoad, type Runner } from '../runners/runner.js';
import { StreamsService } from '../runners/streams.service.js';
import { Batch } from './batch.js';
import type { Candidate } from './candidates.js';
import { LanesService } from './lanes.service.js';
import { ResourcesService } from './resources.service.js';
import { isWait } from './rules/rule.js';
import { preferWarm } from './warm-runners.js';

type Streams = Map<Runner, RunnerStream>;

/** Chooses, without a lock, which jobs start next on this replica's runners. */
@Injectable()
export class SelectionService {
  constructor(
    private readonly database: Database,
    private readonly lanes: LanesService,
    private readonly streams: StreamsService,
    private readonly resources: ResourcesService,
  ) {}

  /**
   * Returns up to `most` jobs in queue order. The batch stays valid until the next claim, since
   * only this replica adds to the load of its runners.
   */
  async nextBatch(most: number): Promise<Batch> {
    // The streams are listed first, since the load would be wrong for a runner that came later.
    const streams = new Map(this.streams.all().map((stream) => [stream.runner, stream]));
    // The load is read once. Under a newer one, a later job could overtake a job that was skipped.
    const [heads, load] = await Promise.all([
      this.lanes.heads(most, []),
      readLoad(this.database.manager),
    ]);
    const batch = new Batch(load);
    const skipped: string[] = [];
    for (let jobs = heads; ; jobs = await this.lanes.heads(most, skipped)) {
      const left = await this.fill(batch, jobs, most, streams);
      if (!left || batch.placements.length > 0) return batch;
      skipped.push(left.id);
    }
  }

  /** Adds jobs to the batch. It stops at a job that is left to another replica, and returns it. */
  private async fill(batch: Batch, jobs: Candidate[], most: number, streams: Streams) {
    const waiting = new Set<string>();
    for (const job of jobs) {
      if (waiting.has(job.lane)) continue;
      if (batch.placements.length === most || !batch.admits(job)) break;
      const stream = await this.choose(job, batch, streams);
      if (stream === 'elsewhere') return job;
      if (stream === 'waits') waiting.add(job.lane);
      else batch.add({ job, stream });
    }
    return undefined;
  }

  /** `waits` blocks the job's whole lane. `elsewhere` leaves the job to another replica or batch. */
  private async choose(job: Candidate, batch: Batch, streams: Streams) {
    const runners = [...streams.keys(), ...(await this.preferredElsewhere(job))];
    const result = batch.evaluate(job, runners);
    if (isWait(result)) return 'waits';
    const load = (runner: Runner) => batch.load(runner, job.kind);
    const best = preferWarm(job.project, result, runners);
    const stream = streams.get(best.reduce((a, b) => (load(b) < load(a) ? b : a)));
    if (!stream) return 'elsewhere';
    return (await this.resources.isAnotherNext(job)) ? 'waits' : stream;
  }

  private async preferredElsewhere({ preferredRunner }: Candidate) {
    if (!preferredRunner || this.streams.of(preferredRunner)) return [];
    return connectedRunners(this.database.manager, preferredRunner);
  }
}
