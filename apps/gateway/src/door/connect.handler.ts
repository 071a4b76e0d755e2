import { type DescMethod, fromBinary, type Message, toBinary } from '@bufbuild/protobuf';
import { Code, ConnectError, type HandlerContext, type MethodImpl } from '@connectrpc/connect';
import { connectNodeAdapter } from '@connectrpc/connect-node';
import { status } from '@grpc/grpc-js';
import { REASON_HEADER, Refusal } from '#rpc';
import { LARGEST_REQUEST_BYTES } from './api.js';
import type { Forwarder } from './forwarder.js';
import { sendRefusal } from './refusal.response.js';

type Requests = Message | AsyncIterable<Message>;

/** The Connect protocol, for browsers and curl: each RPC is a POST of JSON or binary protobuf. */
export function connectHandler(api: DescMethod[], forwarder: Forwarder) {
  return connectNodeAdapter({
    grpc: false,
    grpcWeb: false,
    readMaxBytes: LARGEST_REQUEST_BYTES,
    // A misspelt field must not pass for one that was left out.
    jsonOptions: { ignoreUnknownFields: false, alwaysEmitImplicit: true },
    routes(router) {
      for (const method of api) router.rpc(method, implement(method, forwarder));
    },
    fallback(request, response) {
      const sentence = `There is no RPC at ${request.url}; its path is /PACKAGE.SERVICE/METHOD.`;
      sendRefusal(response, new Refusal('NOT_FOUND', 'NO_RPC', sentence));
    },
  });
}

function implement(method: DescMethod, forwarder: Forwarder): MethodImpl<DescMethod> {
  async function* encodeEach(requests: AsyncIterable<Message>) {
    for await (const request of requests) yield toBinary(method.input, request);
  }

  async function* stream(input: Requests, context: HandlerContext) {
    const responses = forwarder.forward({
      method,
      request: Symbol.asyncIterator in input ? encodeEach(input) : toBinary(method.input, input),
      authorization: context.requestHeader.get('authorization') ?? undefined,
      traceparent: context.requestHeader.get('traceparent') ?? undefined,
      deadlineMs: context.timeoutMs(),
      signal: context.signal,
    });
    try {
      for await (const response of responses) yield fromBinary(method.output, response);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const code = status[error.code] as number as Code;
      throw new ConnectError(error.message, code, { [REASON_HEADER]: error.reason });
    }
  }

  async function single(input: Requests, context: HandlerContext) {
    let last;
    for await (const response of stream(input, context)) last = response;
    return last;
  }

  const streams =
    method.methodKind === 'server_streaming' || method.methodKind === 'bidi_streaming';
  return (streams ? stream : single) as MethodImpl<DescMethod>;
}
