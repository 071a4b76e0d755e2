import type { ServerDuplexStream } from '@grpc/grpc-js';
import type { Request } from 'express';
import type { OutsideCall } from './forwarder.js';

/** What a call says of itself, whatever it asks for. */
export type Arrival = Pick<OutsideCall, 'authorization' | 'source' | 'traceparent'>;

export function arrivalOfCall(call: ServerDuplexStream<unknown, unknown>): Arrival {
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

export function arrivalOfRequest(request: Request): Arrival {
  return {
    authorization: request.get('authorization'),
    source: { address: request.socket.remoteAddress, forwardedFor: request.get('x-forwarded-for') },
    traceparent: request.get('traceparent'),
  };
}
