import type { connectNodeAdapter } from '@connectrpc/connect-node';
import { codeToHttpStatus } from '@connectrpc/connect/protocol-connect';
import { status } from '@grpc/grpc-js';
import { REASON_HEADER, type Refusal } from '#rpc';

type Response = Parameters<ReturnType<typeof connectNodeAdapter>>[1];

/** Refuses a request that reaches no RPC, in the form that an RPC's refusal has. */
export function sendRefusal(response: Response, { code, reason, message }: Refusal): void {
  const headers = { 'content-type': 'application/json', [REASON_HEADER]: reason };
  response.writeHead(codeToHttpStatus(status[code] as number), headers);
  response.end(JSON.stringify({ code: code.toLowerCase(), message }));
}
