import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Bus } from '#bus';
import type { Activity, WatchActivityRequest } from '#contracts/fleet/v1/transcript';
import { Database } from '#database';
import { Mailbox } from '#loop';
import { Refusal } from '#refusal';
import { FleetSettings } from '../settings.js';
import { activityOf } from './activity.js';
import { channelOf, eventsOfChunk } from './chunk.store.js';

const MOST_JOBS = 200;

/** The end of a transcript that is read: enough to hold the start of the present tool call. */
const LAST_CHUNKS = 40;
const LAST_BYTES = 128 * 1024;

/** Says what many rounds are doing, on one stream and with one query for all that have news. */
@Injectable()
export class ActivityReader {
  private readonly restMs: number;

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    settings: FleetSettings,
  ) {
    this.restMs = settings.ACTIVITY_REST_MS;
  }

  async *watch({ project, jobs }: WatchActivityRequest, signal: AbortSignal) {
    if (jobs.length > MOST_JOBS) {
      const sentence = `One stream follows at most ${MOST_JOBS} jobs; name fewer.`;
      throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
    }
    // A job waits in the mailbox once, so a reader that is slow piles up nothing.
    const news = new Mailbox<string>(signal);
    const waiting = new Set<string>();
    const note = (job: string) => {
      if (!waiting.has(job)) news.put(job);
      waiting.add(job);
    };
    const endings = await Promise.all(
      jobs.map((job) => this.bus.listen(channelOf(job), () => note(job))),
    );
    endings.push(this.bus.onGap(() => jobs.forEach(note)));
    try {
      yield { activities: await this.read(project, jobs) };
      for await (const changed of news) {
        for (const job of changed) waiting.delete(job);
        yield { activities: await this.read(project, changed) };
        // Nobody reads a line that changes more often.
        await setTimeout(this.restMs);
      }
    } finally {
      for (const end of endings) end();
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
