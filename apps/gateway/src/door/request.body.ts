import type { Request, Response } from 'express';

/** Nothing if it is larger than the limit. Express's parsers would read all the rest before they said so. */
export async function readBody(request: Request, response: Response, limitBytes: number) {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > limitBytes) {
      // What is left unread would be taken for the next request.
      response.set('connection', 'close');
      return undefined;
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
