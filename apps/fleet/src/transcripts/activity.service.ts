import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Bus } from '#bus';
import type { Activity, WatchActivityRequest } from '#contracts/fleet/v1/transcript';
import { Database } from '#database';
import { Mailbox } from '#loop';
import { Refusal } from '#refusal';
import { FleetSettings } from '../settings.js';
import { activityOf } from './activity.js';
import { channelOf, eventsOfChunk } from './chunks.js';

const MOST_JOBS = 200;

/** How much of a transcript's end is read: enough to hold the start of the current tool call. */
const LAST_CHUNKS = 40;
const LAST_BYTES = 128 * 1024;

/** Streams what many rounds are doing, with one query for all the rounds that have changed. */
@Injectable()
export class ActivityService {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly settings: FleetSettings,
  ) {}

  async *watch({ project, jobs }: WatchActivityRequest, signal: AbortSignal) {
    if (jobs.length > MOST_JOBS) {
      const sentence = `One stream follows at most ${MOST_JOBS} jobs; name fewer.`;
      throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
    }
    // A job is in the mailbox at most once, so a slow reader builds up no backlog.
    const changes = new Mailbox<string>(signal);
    const waiting = new Set<string>();
    const enqueue = (job: string) => {
      if (!waiting.has(job)) changes.put(job);
      waiting.add(job);
    };
    const unsubscribes = await Promise.all(
      jobs.map((job) => this.bus.listen(channelOf(job), () => enqueue(job))),
    );
    unsubscribes.push(this.bus.onGap(() => jobs.forEach(enqueue)));
    try {
      yield { activities: await this.read(project, jobs) };
      for await (const changed of changes) {
        for (const job of changed) waiting.delete(job);
        yield { activities: await this.read(project, changed) };
        // Throttles the updates, since nobody could read a line that changed more often.
        await setTimeout(this.settings.ACTIVITY_REST_MS);
      }
    } finally {
      for (const unsubscribe of unsubscribes) unsubscribe();
    }
  }

  private async read(project: string, jobs: string[]): Promise<Activity[]> {
    const tails = await this.database.manager.query<{ job: string; chunks: Buffer[] }[]>(
      `SELECT job, array_agg(events ORDER BY attempt, last_sequence) AS chunks
         FROM transcript, LATERAL (
           SELECT attempt, last_sequence, events,
                  sum(length(events)) OVER (ORDER BY attempt DESC, last_sequence DESC ROWS UNBOUNDED PRECEDING)
                    - length(events) AS bytes_after
             FROM transcript_chunk WHERE job = transcript.job
            ORDER BY attempt DESC, last_sequence DESC LIMIT $3) AS tail
        WHERE job = ANY($2) AND split_part(card, '-', 1) = $1 AND bytes_after < $4
        GROUP BY job`,
      [project, jobs, LAST_CHUNKS, LAST_BYTES],
    );
    return tails.flatMap(({ job, chunks }) => {
      const activity = activityOf(chunks.flatMap(eventsOfChunk));
      return activity ? [{ job, ...activity }] : [];
    });
  }
}
