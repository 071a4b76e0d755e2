import { createHash } from 'node:crypto';
import { ReadTranscriptResponse, type TranscriptEvent } from '#contracts/fleet/v1/transcript';
import type { Transaction } from '#database';
import { encode } from '#rpc';

/** The size limit of one append, and the rough size of one response. */
export const CHUNK_BYTES = 1024 * 1024;

/**
 * Chunks are ordered by their attempt's number and then by sequence, not by arrival. So a lost
 * attempt's late events go before its successor's, and never among them.
 */
export interface Position {
  attempt: number;
  sequence: number;
}

/** The positions of Yardmaster's own notices about a whole transcript. */
export const BEFORE_ALL: Position = { attempt: 0, sequence: 1 };
export const AFTER_ALL: Position = { attempt: 2 ** 31 - 1, sequence: 1 };

export async function addChunk(
  tx: Transaction,
  job: string,
  end: Position,
  events: TranscriptEvent[],
): Promise<void> {
  await tx.query(
    'INSERT INTO transcript_chunk (job, attempt, last_sequence, events) VALUES ($1, $2, $3, $4)',
    [job, end.attempt, end.sequence, encode(ReadTranscriptResponse, { events, cursor: '' })],
  );
}

export function eventsOfChunk(stored: Buffer): TranscriptEvent[] {
  return ReadTranscriptResponse.decode(stored).events;
}

/** The runner numbers its events from 1, so 0 marks one that was added here. */
export function notice(sentence: string): TranscriptEvent {
  return { sequence: 0, time: new Date(), notice: sentence };
}

/** The job id is hashed, since a reader may send any text and a NATS subject allows only some. */
export function channelOf(job: string): string {
  return `transcript.${createHash('sha256').update(job).digest('hex')}`;
}
