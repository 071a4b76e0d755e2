import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'you may not read it',
};

/** Reads UTF-8 with any line ends, with or without a byte order mark. `-` is standard input. */
export async function readTextFile(path: string, limitBytes: number): Promise<string> {
  const name = path === '-' ? 'Standard input' : `The file ${path}`;
  const bytes = await readWithin(path, limitBytes).catch((error: NodeJS.ErrnoException) => {
    const cause = CAUSES[error.code ?? ''] ?? error.message;
    throw new Error(`${name} cannot be read (${cause}); check the path.`);
  });
  if (!bytes) {
    const limit = limitBytes % 1024 ? `${limitBytes} bytes` : `${limitBytes / 1024} KiB`;
    throw new Error(`${name} is larger than the limit of ${limit}; shorten it.`);
  }
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new Error(`${name} is not UTF-8 text; save it as UTF-8.`);
  }
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}

async function readWithin(path: string, limitBytes: number): Promise<Buffer | undefined> {
  if (path !== '-' && (await stat(path)).size > limitBytes) return undefined;
  // A pipe has no size to go by, so the bytes are counted as well.
  const stream: Readable = path === '-' ? process.stdin : createReadStream(path);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > limitBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
