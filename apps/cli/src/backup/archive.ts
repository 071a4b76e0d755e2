import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import { Cipher } from '#identity';

/*
 * A backup is a gzip stream: this line, then frames, each of four bytes of length and that many
 * bytes. The first frame is the manifest. The rows of its tables follow in its order, as COPY
 * writes them, and an empty frame ends each table.
 */
export const SIGNATURE = Buffer.from('yardmaster backup 1\n');
export const END_OF_TABLE = Buffer.alloc(4);

/** A larger length means a damaged file. Refusing it bounds the reader's memory. */
const LARGEST_FRAME = 16 * 2 ** 20;

const schema = z.object({
  service: z.string(),
  migrations: z.array(z.string()),
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()) })),
  sequences: z.array(z.object({ name: z.string(), value: z.string() })),
});

const manifest = z.object({
  version: z.string(),
  time: z.string(),
  /** Only the installation's encryption key decrypts this. It does not reveal the key. */
  keyCheck: z.string(),
  schemas: z.array(schema),
});

export type Manifest = z.infer<typeof manifest>;
export type Schema = z.infer<typeof schema>;

export function matchesKey({ keyCheck }: Manifest, key: string): boolean {
  return new Cipher(key).tryDecrypt(Buffer.from(keyCheck, 'base64'), 'key check') !== undefined;
}

export function* framesOf(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += LARGEST_FRAME) {
    const part = bytes.subarray(start, start + LARGEST_FRAME);
    const length = Buffer.alloc(4);
    length.writeUInt32BE(part.length);
    yield Buffer.concat([length, part]);
  }
}

/** Reads a backup once, from its start to its end. */
export class ArchiveReader {
  private readonly chunks: AsyncIterator<Buffer>;
  private unread: Buffer = Buffer.alloc(0);

  constructor(
    file: Readable,
    private readonly name: string,
  ) {
    // An error in either stream surfaces when the last stream is read.
    const unzipped = pipeline(file, createGunzip({ chunkSize: 2 ** 18 }), () => undefined);
    this.chunks = unzipped[Symbol.asyncIterator]();
  }

  async manifest(): Promise<Manifest> {
    const start = await this.take(SIGNATURE.length);
    if (!start.equals(SIGNATURE)) {
      if (!start.toString().startsWith('yardmaster backup ')) throw this.foreign();
      throw new Error(`${this.name} is from a newer Yardmaster; upgrade, and restore it then.`);
    }
    const text = (await this.frame()).toString();
    try {
      return manifest.parse(JSON.parse(text));
    } catch {
      throw this.damaged();
    }
  }

  /** The rows of the next table. */
  async *table(): AsyncGenerator<Buffer> {
    for (let rows = await this.frame(); rows.length > 0; rows = await this.frame()) yield rows;
  }

  /** Reads to the end of the file, because gzip verifies its checksum only there. */
  async end(): Promise<void> {
    if (this.unread.length > 0 || (await this.next())) throw this.damaged();
  }

  private async frame(): Promise<Buffer> {
    const length = (await this.take(4)).readUInt32BE();
    if (length > LARGEST_FRAME) throw this.damaged();
    return this.take(length);
  }

  private async take(length: number): Promise<Buffer> {
    const parts = [this.unread];
    for (let held = this.unread.length; held < length;) {
      const chunk = await this.next();
      if (!chunk) throw this.damaged();
      parts.push(chunk);
      held += chunk.length;
    }
    const bytes = parts.length > 1 ? Buffer.concat(parts) : this.unread;
    this.unread = bytes.subarray(length);
    return bytes.subarray(0, length);
  }

  private async next(): Promise<Buffer | undefined> {
    try {
      const result = await this.chunks.next();
      return result.done ? undefined : result.value;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (message === 'incorrect header check') throw this.foreign();
      if (code?.startsWith('Z_')) throw this.damaged();
      const sentence = `${this.name} cannot be read (${code}); name a file that \`yardmaster backup\` wrote.`;
      throw new Error(sentence, { cause: error });
    }
  }

  private foreign(): Error {
    return new Error(`${this.name} is not a backup; name a file that \`yardmaster backup\` wrote.`);
  }

  private damaged(): Error {
    return new Error(
      `${this.name} is cut short or damaged, so nothing was restored; use another copy.`,
    );
  }
}
