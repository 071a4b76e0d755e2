import { Injectable } from '@nestjs/common';
import { Bus } from '#bus';
import type { ReadTranscriptRequest, ReadTranscriptResponse } from '#contracts/fleet/v1/transcript';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { AFTER_ALL, channelOf, CHUNK_BYTES, eventsOfChunk, type Position } from './chunks.js';

@Injectable()
export class TranscriptReaderService {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  /** Yields what is stored now. A job of another card reads as an empty transcript. */
  async *read({ card, job, cursor }: ReadTranscriptRequest) {
    let page = await this.page(card, job, positionOf(cursor));
    while (page) {
      yield page;
      page = await this.page(card, job, positionOf(page.cursor));
    }
  }

  async *follow(request: ReadTranscriptRequest, signal: AbortSignal) {
    let woken: boolean;
    let notify: (() => void) | undefined;
    // Any number of wake-ups count as one, so a slow reader builds up no backlog.
    const wake = () => {
      woken = true;
      notify?.();
    };
    signal.addEventListener('abort', wake);
    const unsubscribes = [
      await this.bus.listen(channelOf(request.job), wake),
      this.bus.onGap(wake),
    ];
    try {
      let { cursor } = request;
      // An empty first response lets the caller tell a quiet job from a stream that has not opened.
      yield { events: [], cursor };
      while (!signal.aborted) {
        woken = false;
        for await (const page of this.read({ ...request, cursor })) {
          cursor = page.cursor;
          yield page;
        }
        if (!woken) await new Promise<void>((resolve) => (notify = resolve));
      }
    } finally {
      for (const unsubscribe of unsubscribes) unsubscribe();
    }
  }

  /** Reads whole chunks up to about 1 MiB. Postgres knows their sizes without fetching the rest. */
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
