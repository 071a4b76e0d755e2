import type { ServerDuplexStream } from '@grpc/grpc-js';
import type { Request } from 'express';
import type { ExternalCall } from './forwarder.service.js';

/** The headers and the source address of a call, whichever protocol it came by. */
export type CallMetadata = Pick<ExternalCall, 'authorization' | 'source' | 'traceparent'>;

export function metadataOfCall(call: ServerDuplexStream<unknown, unknown>): CallMetadata {
  const header = (name: string) => call.metadata.get(name)[0]?.toString();
  return {
    authorization: header('authorization'),
    source: {
      address: call.getPeer().replace(/:\d+$|[[\]]/g, ''),
      forwardedFor: call.metadata.get('x-forwarded-for').join(','),
    },
    traceparent: header('traceparent'),
  };
}

export function metadataOfRequest(request: Request): CallMetadata {
  return {
    authorization: request.get('authorization'),
    source: { address: request.socket.remoteAddress, forwardedFor: request.get('x-forwarded-for') },
    traceparent: request.get('traceparent'),
  };
}
