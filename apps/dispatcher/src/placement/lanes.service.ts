import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Loops } from '#service';
import { ReplicasService } from '../replicas/replicas.service.js';
import { StreamsService } from '../runners/streams.service.js';
import { DispatcherSettings } from '../settings.js';
import { type Candidate, laneHeads } from './candidates.js';
import { fitsAny } from './rules.js';

/**
 * The lanes that have queued jobs. A lane that fits no runner on this replica is `unmatched`, and
 * is not read again until a runner advertises something new. `refresh` rebuilds all this.
 */
@Injectable()
export class LanesService {
  private readonly open = new Set<string>();
  /** Keeps one job of each lane, to test against new advertisements. */
  private readonly unmatched = new Map<string, Candidate>();
  private readonly seenSinceRefresh = new Set<string>();
  private listener?: () => void;

  constructor(
    private readonly database: Database,
    private readonly streams: StreamsService,
    replicas: ReplicasService,
    settings: DispatcherSettings,
    loops: Loops,
  ) {
    const backstop = loops.add(() => this.refresh(), {
      periodMs: settings.PLACEMENT_SWEEP_MS,
      failure: 'Jobs could not be placed',
    });
    replicas.onGap(backstop.wake);
    replicas.on('opening', ({ lane }) => {
      if (lane) this.add(lane);
      this.listener?.();
    });
    // Jobs that preferred a runner may go to another once it has left.
    replicas.on('presence', () => this.listener?.());
    streams.onAdvertisement((runner) => {
      for (const [lane, job] of this.unmatched) {
        if (!fitsAny(job, [runner])) continue;
        this.unmatched.delete(lane);
        this.open.add(lane);
      }
      this.listener?.();
    });
  }

  get noneOpen(): boolean {
    return this.open.size === 0;
  }

  /** Calls back whenever a job in an open lane may have become able to start. */
  onOpening(listener: () => void): void {
    this.listener = listener;
  }

  /** The next jobs of each lane that a runner here fits, in the order in which they should start. */
  async heads(most: number, skipped: string[]): Promise<Candidate[]> {
    const heads = await laneHeads(this.database.manager, [...this.open], most, skipped);
    const runners = this.streams.all().map(({ runner }) => runner);
    for (const job of new Map(heads.map((head) => [head.lane, head])).values()) {
      if (fitsAny(job, runners)) continue;
      this.open.delete(job.lane);
      this.unmatched.set(job.lane, job);
    }
    return heads.filter(({ lane }) => !this.unmatched.has(lane));
  }

  private add(lane: string): void {
    this.seenSinceRefresh.add(lane);
    if (!this.unmatched.has(lane)) this.open.add(lane);
  }

  /** Adds unannounced lanes and drops empty ones, at the cost of one index probe per lane. */
  private async refresh(): Promise<void> {
    this.seenSinceRefresh.clear();
    const rows = await this.database.manager.query<{ lane: string }[]>(
      `WITH RECURSIVE lanes (lane) AS (
         SELECT min(lane) FROM job WHERE state = 'queued'
         UNION ALL
         SELECT (SELECT lane FROM job WHERE state = 'queued' AND job.lane > lanes.lane
                  ORDER BY lane LIMIT 1)
           FROM lanes WHERE lane IS NOT NULL)
       SELECT lane FROM lanes WHERE lane IS NOT NULL`,
    );
    for (const { lane } of rows) this.add(lane);
    for (const known of [this.open, this.unmatched]) {
      for (const lane of known.keys()) if (!this.seenSinceRefresh.has(lane)) known.delete(lane);
    }
    this.listener?.();
  }
}
