import type { DescMethod } from '@bufbuild/protobuf';
import { Server, ServerCredentials, type ServerDuplexStream } from '@grpc/grpc-js';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { Refusal } from '#refusal';
import { isLoopback, statusOfRefusal } from '#rpc';
import type { Certificate } from '#settings';
import { LARGEST_REQUEST_BYTES, nameOf, streamsRequests } from './api.js';
import { metadataOfCall } from './call-metadata.js';
import type { Forwarder } from './forwarder.service.js';
import { Listener } from './listener.js';
import type { StandardGrpcService } from './standard-grpc.service.js';

/** `request` is unset where the requests are a stream. */
type Call = ServerDuplexStream<Uint8Array, Uint8Array> & { request?: Uint8Array };

const unchanged = (bytes: Buffer) => bytes;

const FINISHED = new DOMException('The call is over.', 'AbortError');

/** The first byte of a TLS connection. */
const TLS_HANDSHAKE = 0x16;
const FIRST_BYTE_MS = 20_000;

/**
 * Serves gRPC to the CLI, runners and other programs, without decoding the messages. With TLS on,
 * it still accepts plaintext from loopback, because the certificate does not cover that address.
 */
export function grpcListener(
  api: DescMethod[],
  forwarder: Forwarder,
  standard: StandardGrpcService,
  certificate?: Certificate,
): Listener {
  const grpc = serverOf(api, (call, method) => void answer(call, method, forwarder));
  standard.addHealth(grpc);
  standard.addReflection(grpc);
  // We own the listening socket, so a busy port gives an error code and gRPC prints nothing.
  const plain = grpc.createConnectionInjector(ServerCredentials.createInsecure());
  const drain = () => new Promise((resolve) => grpc.tryShutdown(resolve));
  const listener = (accept: (socket: Socket) => void) => new Listener(createServer(accept), drain);
  if (!certificate) return listener((socket) => plain.injectConnection(socket));

  const pair = { cert_chain: certificate.cert, private_key: certificate.key };
  const secure = grpc.createConnectionInjector(ServerCredentials.createSsl(null, [pair]));
  const refusing = serverOf(api, requireTls).createConnectionInjector(
    ServerCredentials.createInsecure(),
  );
  const route = async (socket: Socket) => {
    await once(socket, 'readable', { signal: AbortSignal.timeout(FIRST_BYTE_MS) });
    const first = socket.read() as Buffer | null;
    if (!first) return void socket.destroy();
    socket.unshift(first);
    const unencrypted = isLoopback(socket.remoteAddress ?? '') ? plain : refusing;
    (first[0] === TLS_HANDSHAKE ? secure : unencrypted).injectConnection(socket);
  };
  return listener((socket) => void route(socket).catch(() => socket.destroy()));
}

function serverOf(api: DescMethod[], handle: (call: Call, method: DescMethod) => void): Server {
  const grpc = new Server({
    'grpc.enable_channelz': 0,
    'grpc.max_receive_message_length': LARGEST_REQUEST_BYTES,
    // Keepalive ends the stream of a runner that has vanished. grpc-js accepts pings at any rate.
    'grpc.keepalive_time_ms': 20_000,
    'grpc.keepalive_timeout_ms': 20_000,
  });
  for (const method of api) {
    const kind = streamsRequests(method) ? 'bidi' : 'serverStream';
    grpc.register(
      `/${nameOf(method)}`,
      (call: Call) => handle(call, method),
      unchanged,
      unchanged,
      kind,
    );
  }
  return grpc;
}

function requireTls(call: Call): void {
  const sentence =
    'This server takes calls from other machines only over TLS; leave out --insecure or YARDMASTER_INSECURE.';
  call.emit('error', statusOfRefusal(new Refusal('FAILED_PRECONDITION', 'TLS', sentence)));
}

async function answer(call: Call, method: DescMethod, forwarder: Forwarder): Promise<void> {
  const finished = new AbortController();
  call.once('cancelled', () => finished.abort(FINISHED));
  const deadline = Number(call.getDeadline());
  const responses = forwarder.forward({
    method,
    request: call.request ?? call.iterator({ destroyOnReturn: false }),
    ...metadataOfCall(call),
    deadlineMs: Number.isFinite(deadline) ? deadline - Date.now() : undefined,
    signal: finished.signal,
  });
  try {
    for await (const response of responses) {
      if (!call.write(response)) await once(call, 'drain', { signal: finished.signal });
    }
    call.end();
  } catch (error) {
    if (!call.cancelled)
      call.emit('error', error instanceof Refusal ? statusOfRefusal(error) : error);
  } finally {
    finished.abort(FINISHED);
  }
}
