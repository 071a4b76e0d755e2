import type { Request, Response } from 'express';

/** Returns undefined once the limit is passed. Express's parsers would read the whole body first. */
export async function readBody(request: Request, response: Response, limitBytes: number) {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > limitBytes) {
      // The unread rest of the body would otherwise be parsed as the next request.
      response.set('connection', 'close');
      return undefined;
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
