import { codeToHttpStatus } from '@connectrpc/connect/protocol-connect';
import { status } from '@grpc/grpc-js';
import type { Request, Response } from 'express';
import type { Refusal } from '#refusal';
import { headersOfRefusal } from '#rpc';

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

/** Sends a refusal in Connect's error format, for a request that reaches no RPC. */
export function sendRefusal(response: Response, refusal: Refusal): void {
  const { code, message } = refusal;
  response
    .status(codeToHttpStatus(status[code] as number))
    .set(headersOfRefusal(refusal))
    .json({ code: code.toLowerCase(), message });
}
