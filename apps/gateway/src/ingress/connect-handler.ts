import { type DescMethod, fromBinary, type Message, toBinary } from '@bufbuild/protobuf';
import {
  type Code,
  ConnectError,
  createConnectRouter,
  createContextKey,
  createContextValues,
  type HandlerContext,
  type MethodImpl,
} from '@connectrpc/connect';
import {
  compressionGzip,
  universalRequestFromNodeRequest,
  universalResponseToNodeResponse,
} from '@connectrpc/connect-node';
import { status } from '@grpc/grpc-js';
import type { RequestHandler } from 'express';
import { Refusal } from '#refusal';
import { headersOfRefusal } from '#rpc';
import { LARGEST_REQUEST_BYTES } from './api.js';
import { type CallMetadata, metadataOfRequest } from './call-metadata.js';
import type { Forwarder } from './forwarder.service.js';
import { sendRefusal } from './http-body.js';

const METADATA = createContextKey<CallMetadata>({});

type Requests = Message | AsyncIterable<Message>;

/** The Connect protocol, for browsers and curl: each RPC is a POST of JSON or binary protobuf. */
export function connectHandler(api: DescMethod[], forwarder: Forwarder): RequestHandler {
  const router = createConnectRouter({
    grpc: false,
    grpcWeb: false,
    acceptCompression: [compressionGzip],
    readMaxBytes: LARGEST_REQUEST_BYTES,
    // A misspelt field must not pass for one that was left out.
    jsonOptions: { ignoreUnknownFields: false, alwaysEmitImplicit: true },
  });
  for (const method of api) router.rpc(method, implement(method, forwarder));
  const handlers = new Map(router.handlers.map((handler) => [handler.requestPath, handler]));

  // connectNodeAdapter is avoided: it prints a stack trace whenever a browser leaves a stream.
  return async (request, response) => {
    const handler = handlers.get(request.path);
    if (!handler) {
      const sentence = `There is no RPC at ${request.path}; its path is /PACKAGE.SERVICE/METHOD.`;
      return sendRefusal(response, new Refusal('NOT_FOUND', 'NO_RPC', sentence));
    }
    const values = createContextValues().set(METADATA, metadataOfRequest(request));
    const answer = await handler(
      universalRequestFromNodeRequest(request, response, undefined, values),
    );
    await universalResponseToNodeResponse(answer, response).catch(() => response.destroy());
  };
}

function implement(method: DescMethod, forwarder: Forwarder): MethodImpl<DescMethod> {
  async function* encodeEach(requests: AsyncIterable<Message>) {
    for await (const request of requests) yield toBinary(method.input, request);
  }

  async function* stream(input: Requests, context: HandlerContext) {
    const responses = forwarder.forward({
      method,
      request: Symbol.asyncIterator in input ? encodeEach(input) : toBinary(method.input, input),
      ...context.values.get(METADATA),
      deadlineMs: context.timeoutMs(),
      signal: context.signal,
    });
    try {
      for await (const response of responses) yield fromBinary(method.output, response);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const code = status[error.code] as number as Code;
      throw new ConnectError(error.message, code, headersOfRefusal(error));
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
