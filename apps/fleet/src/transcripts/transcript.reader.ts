import { Injectable } from '@nestjs/common';
import { Bus } from '#bus';
import type { ReadTranscriptRequest, ReadTranscriptResponse } from '#contracts/fleet/v1/transcript';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { AFTER_ALL, channelOf, CHUNK_BYTES, eventsOfChunk, type Position } from './chunk.store.js';

@Injectable()
export class TranscriptReader {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  /** What is stored now. Another card's job reads as one that has said nothing. */
  async *read({ card, job, cursor }: ReadTranscriptRequest) {
    let page = await this.page(card, job, positionOf(cursor));
    while (page) {
      yield page;
      page = await this.page(card, job, positionOf(page.cursor));
    }
  }

  async *follow(request: ReadTranscriptRequest, signal: AbortSignal) {
    let news: boolean;
    let notify: (() => void) | undefined;
    // One wake stands for any number, so a reader that is slow piles up nothing.
    const wake = () => {
      news = true;
      notify?.();
    };
    signal.addEventListener('abort', wake);
    const endings = [await this.bus.listen(channelOf(request.job), wake), this.bus.onGap(wake)];
    try {
      let { cursor } = request;
      // Otherwise a caller cannot tell a quiet job from a stream that has not opened.
      yield { events: [], cursor };
      while (!signal.aborted) {
        news = false;
        for await (const page of this.read({ ...request, cursor })) {
          cursor = page.cursor;
          yield page;
        }
        if (!news) await new Promise<void>((resolve) => (notify = resolve));
      }
    } finally {
      for (const end of endings) end();
    }
  }

  /** Whole chunks up to about 1 MiB. Their sizes are known without fetching those left behind. */
  private async page(card: string, job: string, after: Position) {
    const chunks = await this.database.manager.query<{ cursor: string; events: Buffer }[]>(
      `SELECT attempt || '-' || last_sequence AS cursor, events FROM (
         SELECT attempt, last_sequence, events,
                sum(length(events)) OVER (ORDER BY attempt, last_sequence ROWS UNBOUNDED PRECEDING)
                  - length(events) AS bytes_before
           FROM transcript_chunk
          WHERE job = (SELECT job FROM transcript WHERE job = $2 AND card = $1)
            AND (attempt, last_sequence) > ($3, $4)
          ORDER BY attempt, last_sequence LIMIT 500) AS next
        WHERE bytes_before < $5 ORDER BY attempt, last_sequence`,
      [card, job, after.attempt, after.sequence, CHUNK_BYTES],
    );
    const last = chunks.at(-1);
    if (!last) return undefined;
    const events = chunks.flatMap((chunk) => eventsOfChunk(chunk.events));
    return { events, cursor: last.cursor } satisfies ReadTranscriptResponse;
  }
}

function positionOf(cursor: string): Position {
  const [, attempt, sequence] = /^(\d{1,10})-(\d{1,10})$/.exec(cursor || '0-0') ?? [];
  if (Number(attempt) <= AFTER_ALL.attempt) {
    return { attempt: Number(attempt), sequence: Number(sequence) };
  }
  const sentence = 'The cursor is not one that a transcript returned; read again without it.';
  throw new Refusal('INVALID_ARGUMENT', 'CURSOR', sentence);
}
