import { Injectable } from '@nestjs/common';
import { Bus } from '#bus';
import type { Attempt } from '#contracts/dispatcher/v1/queue';
import { TranscriptEvent } from '#contracts/fleet/v1/transcript';
import { Database, type Transaction } from '#database';
import { Refusal } from '#refusal';
import { encode } from '#rpc';
import { addChunk, AFTER_ALL, channelOf, CHUNK_BYTES, notice } from './chunks.js';

const JOB_BYTES = 100 * 1024 * 1024;

interface Sized {
  event: TranscriptEvent;
  bytes: number;
}

@Injectable()
export class TranscriptWriterService {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  async append(attempt: Attempt, events: TranscriptEvent[]): Promise<void> {
    const sized = events.map((event) => ({ event, bytes: encode(TranscriptEvent, event).length }));
    check(sized);
    await this.database.transaction((tx) => this.store(tx, attempt, sized));
    // A retried call announces too, since the first may have died between its commit and this line.
    this.bus.announce(channelOf(attempt.job));
  }

  private async store(tx: Transaction, { job, card, number }: Attempt, sized: Sized[]) {
    // Writing the row locks it, which serialises the appends to one job.
    const [transcript] = await tx.query<[{ bytes: string; cut: boolean }]>(
      `INSERT INTO transcript (job, card) VALUES ($1, $2)
       ON CONFLICT (job) DO UPDATE SET card = $2 RETURNING bytes, cut`,
      [job, card],
    );
    if (transcript.cut) return;
    const [{ last }] = await tx.query<[{ last: string | null }]>(
      'SELECT max(last_sequence) AS last FROM transcript_chunk WHERE job = $1 AND attempt = $2',
      [job, number],
    );
    const fresh = sized.filter(({ event }) => event.sequence > Number(last));
    if (fresh.length === 0) return;

    let total = Number(transcript.bytes);
    const events: TranscriptEvent[] = [];
    for (const { event, bytes } of fresh) {
      if (total + bytes > JOB_BYTES) break;
      total += bytes;
      events.push(event);
    }
    const cut = events.length < fresh.length;

    const sequence = events.at(-1)?.sequence;
    if (sequence !== undefined) {
      if (last === null && number > 1) {
        events.unshift(notice(`The job lost its runner and started again, as attempt ${number}.`));
      }
      await addChunk(tx, job, { attempt: number, sequence }, events);
    }
    if (cut) {
      const sentence = 'This transcript has reached its limit of 100 MiB; the rest is not kept.';
      await addChunk(tx, job, AFTER_ALL, [notice(sentence)]);
    }
    await tx.query(
      'UPDATE transcript SET bytes = $2, cut = $3, written_at = now() WHERE job = $1',
      [job, total, cut],
    );
  }
}

function check(sized: Sized[]): void {
  if (sized.reduce((sum, { bytes }) => sum + bytes, 0) > CHUNK_BYTES) {
    const sentence = 'One call appends at most 1 MiB of events; send them in smaller batches.';
    throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
  }
  if (sized.some(({ event }, at) => event.sequence <= (sized[at - 1]?.event.sequence ?? 0))) {
    const sentence = 'The events are out of order; number them from 1 and send them in that order.';
    throw new Refusal('INVALID_ARGUMENT', 'SEQUENCE', sentence);
  }
}
