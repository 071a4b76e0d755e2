import { Injectable } from '@nestjs/common';
import type * as api from '#contracts/demo/v1/demo';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { type Quota, Retention } from '#service';
import { DemoServerSettings } from '../settings.js';

const MIB = 1024 * 1024;
const LARGEST_FILE = 100 * MIB;
const BATCH = 20;

/** The type follows from the file's name, never from its content, which repository code controls. */
const CONTENT_TYPES = new Map([
  ['video', 'video/mp4'],
  ['poster', 'image/jpeg'],
  ['screenshot', 'image/png'],
]);

/** Stores demos' files in the chunks in which they were uploaded. Only a complete file is served. */
@Injectable()
export class FilesService {
  constructor(
    private readonly database: Database,
    retention: Retention,
    settings: DemoServerSettings,
  ) {
    const { DEMO_DAYS: days, DEMO_TOTAL_MIB: mib, DEMO_SWEEP_MS: sweepMs } = settings;
    retention.caps({ name: 'DEMO', noun: 'video', days, mib, sweepMs }, (quota) =>
      this.dropOld(quota),
    );
  }

  list(demos: string[]) {
    return this.database.manager.query<(api.DemoFile & { demo: string; durationMs: number })[]>(
      `SELECT demo, name, size, duration_ms::float8 AS "durationMs" FROM files
        WHERE demo = ANY($1) AND received = size ORDER BY name`,
      [demos],
    );
  }

  async append(demo: string, piece: api.UploadDemoFileRequest): Promise<void> {
    checkChunk(piece);
    const { attempt, file, size, offset, data, durationMs } = piece;
    await this.database.transaction(async (tx) => {
      await tx.query('DELETE FROM files WHERE demo = $1 AND attempt <> $2', [demo, attempt]);
      // Writing the row locks it, which serialises the uploads of one file.
      const [stored] = await tx.query<[{ size: number; received: number }]>(
        `INSERT INTO files (demo, name, attempt, size, duration_ms) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (demo, name) DO UPDATE SET written_at = now() RETURNING size, received`,
        [demo, file, attempt, size, durationMs],
      );
      const end = offset + data.length;
      if (size === stored.size && end <= stored.received) return;
      if (size !== stored.size || offset !== stored.received) {
        const sentence = `This piece does not follow the ${stored.received} of ${stored.size} bytes that are stored; send the pieces in order.`;
        throw new Refusal('INVALID_ARGUMENT', 'SEQUENCE', sentence);
      }
      const place = [demo, file];
      await tx.query('INSERT INTO chunks VALUES ($1, $2, $3, $4)', [
        ...place,
        offset,
        Buffer.from(data),
      ]);
      await tx.query('UPDATE files SET received = $3 WHERE demo = $1 AND name = $2', [
        ...place,
        end,
      ]);
    });
  }

  async *read(request: api.ReadDemoFileRequest): AsyncIterable<api.ReadDemoFileResponse> {
    const { card, demo, file, offset, length = Infinity } = request;
    const { manager } = this.database;
    const [found] = await manager.query<{ size: number }[]>(
      `SELECT size FROM files JOIN demos ON id = demo
        WHERE card = $1 AND demo = $2 AND name = $3 AND received = size`,
      [card, demo, file],
    );
    if (!found) throw noFile(card);
    const whole = { size: found.size, contentType: CONTENT_TYPES.get(file) ?? '' };
    const end = Math.min(offset + length, found.size);
    if (offset >= end) yield { ...whole, data: Buffer.alloc(0) };
    for (let at = offset; at < end;) {
      const [chunk] = await manager.query<{ data: Buffer }[]>(
        `SELECT substring(data FROM $3 - start + 1 FOR $4) AS data FROM chunks
          WHERE demo = $1 AND name = $2 AND start <= $3 ORDER BY start DESC LIMIT 1`,
        [demo, file, at, end - at],
      );
      if (!chunk?.data.length) throw noFile(card);
      yield { ...whole, data: chunk.data };
      at += chunk.data.length;
    }
  }

  /**
   * Drops the files of demos that are past the age limit, and of the oldest beyond the total size.
   * A failed demo keeps the message that says why it failed.
   */
  private async dropOld(quota: Quota): Promise<boolean> {
    const [{ count }] = await this.database.manager.query<[{ count: number }]>(
      `WITH kept AS (
         SELECT demo, max(written_at) AS written_at,
                max(written_at) < now() - $1 * interval '1 day' AS aged,
                sum(sum(received)) OVER (ORDER BY max(written_at) DESC, demo) AS with_all_newer
           FROM files GROUP BY demo),
       expired AS (
         SELECT demo, aged FROM kept JOIN demos ON id = demo
          WHERE (aged OR with_all_newer > $2) AND state NOT IN ('waiting', 'recording')
          ORDER BY written_at LIMIT $3),
       emptied AS (DELETE FROM files WHERE demo IN (SELECT demo FROM expired)),
       marked AS (
         UPDATE demos SET state = 'dropped', message = CASE WHEN aged THEN $4 ELSE $5 END
           FROM expired WHERE id = demo AND state = 'recorded')
       SELECT count(*)::int FROM expired`,
      [quota.days, quota.bytes, BATCH, quota.sentence(true), quota.sentence(false)],
    );
    return count === BATCH;
  }
}

function noFile(card: string): Refusal {
  const sentence = `${card} has no such demo file; its page shows those that it has.`;
  return new Refusal('NOT_FOUND', 'NO_DEMO_FILE', sentence);
}

function checkChunk({ file, size, offset, data }: api.UploadDemoFileRequest): void {
  if (!CONTENT_TYPES.has(file)) {
    const sentence = `A demo has no file "${file}"; send one of ${[...CONTENT_TYPES.keys()].join(', ')}.`;
    throw new Refusal('INVALID_ARGUMENT', 'FILE', sentence);
  }
  if (size > LARGEST_FILE) {
    const sentence = `The ${file} is larger than the limit of 100 MiB; shorten the scenario, or lower the size or frame rate under "render".`;
    throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
  }
  if (data.length > MIB || offset + data.length > size) {
    const sentence = 'A piece is at most 1 MiB and ends within its file; send smaller ones.';
    throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
  }
}
