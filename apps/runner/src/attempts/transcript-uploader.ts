import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import pLimit from 'p-limit';
import type { TranscriptEvent } from '#contracts/fleet/v1/transcript';
import type { AttemptFolder } from '../disk/attempt-folder.js';
import type { Gateway } from '../gateway-client.js';
import { type EventContent, LONGEST_LINE, parseLine } from '../holder-protocol.js';

const DAMAGED = 'An event was cut short on the runner.';

/** Uploads an attempt's spool in batches. After a restart it starts over, which is idempotent. */
export class TranscriptUploader {
  private readonly mutex = pLimit(1);
  private offset = 0;
  private sent = 0;

  constructor(
    private readonly folder: AttemptFolder,
    private readonly gateway: Gateway,
    private readonly signal: AbortSignal,
  ) {}

  catchUp(): Promise<void> {
    return this.mutex(async () => {
      for (let lines; (lines = await this.nextLines()).length > 0;) {
        const events = lines
          .toString('utf8', 0, lines.length - 1)
          .split('\n')
          .map((line, index) => eventOf(line, this.sent + index + 1));
        const request = { attempt: this.folder.id, events };
        await this.gateway.transcripts.appendTranscript(request, { signal: this.signal });
        this.offset += lines.length;
        this.sent += events.length;
      }
    });
  }

  private async nextLines(): Promise<Buffer> {
    if (!existsSync(this.folder.spool)) return Buffer.alloc(0);
    const file = await open(this.folder.spool);
    try {
      const length = Math.min((await file.stat()).size - this.offset, LONGEST_LINE);
      const { buffer } = await file.read(Buffer.alloc(length), 0, length, this.offset);
      return buffer.subarray(0, buffer.lastIndexOf('\n') + 1);
    } finally {
      await file.close();
    }
  }
}

function eventOf(line: string, sequence: number): TranscriptEvent {
  const event = parseLine<EventContent & { time: string }>(line);
  if (!event) return { sequence, time: new Date(), notice: DAMAGED };
  return { ...event, sequence, time: new Date(event.time) };
}
