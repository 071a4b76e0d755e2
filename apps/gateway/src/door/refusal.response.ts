import { codeToHttpStatus } from '@connectrpc/connect/protocol-connect';
import { status } from '@grpc/grpc-js';
import type { Response } from 'express';
import { REASON_HEADER, type Refusal } from '#rpc';

/** Refuses a request that reaches no RPC, in the form that an RPC's refusal has. */
export function sendRefusal(response: Response, { code, reason, message }: Refusal): void {
  response
    .status(codeToHttpStatus(status[code] as number))
    .set(REASON_HEADER, reason)
    .json({ code: code.toLowerCase(), message });
}
