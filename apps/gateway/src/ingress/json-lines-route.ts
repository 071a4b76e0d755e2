import {
  type DescMethod,
  fromBinary,
  fromJsonString,
  toBinary,
  toJsonString,
} from '@bufbuild/protobuf';
import { type ErrorRequestHandler, type Request, type Response, Router } from 'express';
import { once } from 'node:events';
import { Refusal } from '#refusal';
import { LARGEST_REQUEST_BYTES, nameOf } from './api.js';
import { metadataOfRequest } from './call-metadata.js';
import type { Forwarder } from './forwarder.service.js';
import { readBody, sendRefusal } from './http-body.js';

/**
 * Connect frames a stream's messages in binary, which curl can neither write nor show. So a stream
 * that is asked for in plain JSON is answered with a line of JSON for each response.
 */
export function jsonLinesRoute(api: DescMethod[], forwarder: Forwarder): Router {
  const router = Router({ caseSensitive: true, strict: true });
  for (const method of api.filter(({ methodKind }) => methodKind === 'server_streaming')) {
    router.post(`/${nameOf(method)}`, (request, response, next) =>
      request.is('application/json') ? answer(method, forwarder, request, response) : next(),
    );
  }
  return router.use(refuse);
}

async function answer(
  method: DescMethod,
  forwarder: Forwarder,
  request: Request,
  response: Response,
) {
  const finished = new AbortController();
  const { signal } = finished;
  response.once('close', () => finished.abort());
  const body = await readBody(request, response, LARGEST_REQUEST_BYTES);
  if (!body) {
    const sentence = `A request holds at most ${LARGEST_REQUEST_BYTES} bytes; send a smaller one.`;
    throw new Refusal('RESOURCE_EXHAUSTED', 'LIMIT', sentence);
  }
  const json = new TextDecoder().decode(body);
  const message = toBinary(method.input, fromJsonString(method.input, json));
  const responses = forwarder.forward({
    method,
    request: message,
    ...metadataOfRequest(request),
    signal,
  });
  for await (const bytes of responses) {
    if (!response.headersSent) response.type('application/x-ndjson');
    const each = fromBinary(method.output, bytes);
    const line = toJsonString(method.output, each, { alwaysEmitImplicit: true });
    if (!response.write(`${line}\n`)) await once(response, 'drain', { signal });
  }
  response.end();
}

const refuse: ErrorRequestHandler = (error: Error, _request, response, next) => {
  if (response.destroyed) return;
  if (!response.headersSent) {
    const sentence = `The request cannot be read (${error.message}); send one JSON object with this RPC's fields.`;
    const unreadable = new Refusal('INVALID_ARGUMENT', 'REQUEST', sentence);
    return sendRefusal(response, error instanceof Refusal ? error : unreadable);
  }
  if (!(error instanceof Refusal)) return next(error);
  const { code, reason, message } = error;
  response.end(`${JSON.stringify({ error: { code: code.toLowerCase(), reason, message } })}\n`);
};
