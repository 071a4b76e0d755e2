import { Injectable } from '@nestjs/common';
import type {
  DemoFile,
  ReadDemoFileRequest,
  ReadDemoFileResponse,
  UploadDemoFileRequest,
} from '#contracts/demo/v1/demo';
import { Database } from '#database';
import { Refusal } from '#refusal';

const MIB = 1024 * 1024;
const LARGEST_FILE = 100 * MIB;

/** By name and never by content, since a repository's code has had the files in its hands. */
const CONTENT_TYPES = new Map([
  ['video', 'video/mp4'],
  ['poster', 'image/jpeg'],
  ['screenshot', 'image/png'],
]);

/** Demos' files, in the pieces in which they came. One counts only once it is whole. */
@Injectable()
export class FileStore {
  constructor(private readonly database: Database) {}

  list(demos: string[]) {
    return this.database.manager.query<(DemoFile & { demo: string; durationMs: number })[]>(
      `SELECT demo, name, size, duration_ms::float8 AS "durationMs" FROM files
        WHERE demo = ANY($1) AND received = size ORDER BY name`,
      [demos],
    );
  }

  async append(demo: string, piece: UploadDemoFileRequest): Promise<void> {
    checkPiece(piece);
    const { attempt, file, size, offset, data, durationMs } = piece;
    await this.database.transaction(async (tx) => {
      await tx.query('DELETE FROM files WHERE demo = $1 AND attempt <> $2', [demo, attempt]);
      // Writing the row locks it, so that pieces take turns.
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

  async *read(request: ReadDemoFileRequest): AsyncIterable<ReadDemoFileResponse> {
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
}

function noFile(card: string): Refusal {
  const sentence = `${card} has no such demo file; its page shows those that it has.`;
  return new Refusal('NOT_FOUND', 'NO_DEMO_FILE', sentence);
}

function checkPiece({ file, size, offset, data }: UploadDemoFileRequest): void {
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
