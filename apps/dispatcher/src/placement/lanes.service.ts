import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Database } from '#database';
import { Links } from '../runners/links.service.js';
import { type Candidate, laneHeads } from './candidate.query.js';
import { fitsAny } from './rules.js';

/**
 * The lanes that this replica knows of. One that no runner here fits is shelved, and costs nothing
 * until a runner offers something new. All of this can be rebuilt from the table by `recount`.
 */
@Injectable()
export class Lanes {
  private readonly open = new Set<string>();
  /** Each with one of its jobs, to hold against what runners offer. */
  private readonly shelved = new Map<string, Candidate>();
  private readonly noticedSinceCount = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly links: Links,
  ) {}

  notice(lane: string): void {
    this.noticedSinceCount.add(lane);
    if (!this.shelved.has(lane)) this.open.add(lane);
  }

  get none(): boolean {
    return this.open.size === 0;
  }

  /** Calls back when a runner offers something new, once the lanes that it fits are open. */
  onOffer(listener: () => void): void {
    this.links.onOffer((runner) => {
      for (const [lane, job] of this.shelved) {
        if (!fitsAny(job, [runner])) continue;
        this.shelved.delete(lane);
        this.open.add(lane);
      }
      listener();
    });
  }

  /** The next jobs of each lane that a runner here fits, in the order in which they should start. */
  async heads(db: EntityManager, most: number, passedOver: string[]): Promise<Candidate[]> {
    const heads = await laneHeads(db, [...this.open], most, passedOver);
    const runners = this.links.all().map(({ runner }) => runner);
    for (const job of new Map(heads.map((head) => [head.lane, head])).values()) {
      if (fitsAny(job, runners)) continue;
      this.open.delete(job.lane);
      this.shelved.set(job.lane, job);
    }
    return heads.filter(({ lane }) => !this.shelved.has(lane));
  }

  /** Finds lanes of which no news came, and forgets empty ones. One index probe for each lane. */
  async recount(): Promise<void> {
    this.noticedSinceCount.clear();
    const rows = await this.database.manager.query<{ lane: string }[]>(
      `WITH RECURSIVE lanes (lane) AS (
         SELECT min(lane) FROM job WHERE state = 'queued'
         UNION ALL
         SELECT (SELECT lane FROM job WHERE state = 'queued' AND job.lane > lanes.lane
                  ORDER BY lane LIMIT 1)
           FROM lanes WHERE lane IS NOT NULL)
       SELECT lane FROM lanes WHERE lane IS NOT NULL`,
    );
    for (const { lane } of rows) this.notice(lane);
    for (const known of [this.open, this.shelved]) {
      for (const lane of known.keys()) if (!this.noticedSinceCount.has(lane)) known.delete(lane);
    }
  }
}
