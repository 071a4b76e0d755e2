import { codeToHttpStatus } from '@connectrpc/connect/protocol-connect';
import { status } from '@grpc/grpc-js';
import type { Response } from 'express';
import type { Refusal } from '#refusal';
import { headersOfRefusal } from '#rpc';

/** Sends a refusal in Connect's error format, for a request that reaches no RPC. */
export function sendRefusal(response: Response, refusal: Refusal): void {
  const { code, message } = refusal;
  response
    .status(codeToHttpStatus(status[code] as number))
    .set(headersOfRefusal(refusal))
    .json({ code: code.toLowerCase(), message });
}
