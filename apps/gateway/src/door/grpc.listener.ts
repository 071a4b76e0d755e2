import type { DescMethod } from '@bufbuild/protobuf';
import { Server, ServerCredentials, type ServerDuplexStream } from '@grpc/grpc-js';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Refusal, statusOfRefusal } from '#rpc';
import { LARGEST_REQUEST_BYTES, nameOf, streamsRequests } from './api.js';
import type { Forwarder } from './forwarder.js';
import { Listener } from './listener.js';

/** `request` is unset where the requests are a stream. */
type Call = ServerDuplexStream<Uint8Array, Uint8Array> & { request?: Uint8Array };

const unchanged = (bytes: Buffer) => bytes;

/** gRPC for the CLI, runners and other programs. Messages pass through without being decoded. */
export function grpcListener(api: DescMethod[], forwarder: Forwarder): Listener {
  const grpc = new Server({
    'grpc.max_receive_message_length': LARGEST_REQUEST_BYTES,
    // Ends the stream of a runner that has vanished. grpc-js itself accepts pings at any rate.
    'grpc.keepalive_time_ms': 20_000,
    'grpc.keepalive_timeout_ms': 20_000,
  });
  for (const method of api) {
    const handle = (call: Call) => void answer(call, method, forwarder);
    const kind = streamsRequests(method) ? 'bidi' : 'serverStream';
    grpc.register(`/${nameOf(method)}`, handle, unchanged, unchanged, kind);
  }
  // With a socket of our own, a busy port is an error with a code, and gRPC prints nothing.
  const injector = grpc.createConnectionInjector(ServerCredentials.createInsecure());
  return new Listener(createServer((socket) => injector.injectConnection(socket)));
}

async function answer(call: Call, method: DescMethod, forwarder: Forwarder): Promise<void> {
  const over = new AbortController();
  call.once('cancelled', () => over.abort());
  const header = (name: string) => call.metadata.get(name)[0]?.toString();
  const deadline = Number(call.getDeadline());
  const responses = forwarder.forward({
    method,
    request: call.request ?? call.iterator({ destroyOnReturn: false }),
    authorization: header('authorization'),
    traceparent: header('traceparent'),
    deadlineMs: Number.isFinite(deadline) ? deadline - Date.now() : undefined,
    signal: over.signal,
  });
  try {
    for await (const response of responses) {
      if (!call.write(response)) await once(call, 'drain', { signal: over.signal });
    }
    call.end();
  } catch (error) {
    if (!call.cancelled)
      call.emit('error', error instanceof Refusal ? statusOfRefusal(error) : error);
  } finally {
    over.abort();
  }
}
