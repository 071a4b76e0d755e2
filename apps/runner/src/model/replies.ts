import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { Masker } from '../processes/masker.js';

const DROPPED_HEADER =
  /^(connection|keep-alive|transfer-encoding|content-(length|encoding)|set-cookie|alt-svc|anthropic-organization-id|openai-(organization|project))$/;

const DECODERS: Partial<Record<string, () => Transform>> = {
  gzip: createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

/** An error's cause is within this many bytes of its start. */
const ERROR_BYTES = 4096;

/** Gemini answers a bad key with 400. Bedrock, and Anthropic for a revoked token, answer with 403. */
const BAD_CREDENTIAL: Partial<Record<number, RegExp>> = {
  400: /"API_KEY_INVALID"/,
  401: /^/,
  403: /ExpiredToken|UnrecognizedClient|InvalidSignature|token.{0,40} (expired|revoked)|API key is valid|invalid API key/i,
};

/** Whether a reply says that the credential is no good, rather than the request. */
export function refusesCredential(status: number, text: string): boolean {
  return BAD_CREDENTIAL[status]?.test(text) ?? false;
}

/** Answers in a form that the libraries of Anthropic, OpenAI, Google and AWS all read as an error. */
export function answerError(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) return void response.destroy();
  const error = { type: 'api_error', code: status, message };
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ type: 'error', message, error }));
}

/**
 * Streams the model's reply to the job, with the secrets masked. `onVerdict` is called before the
 * reply ends, if the reply shows whether the credential was accepted.
 */
export async function relay(
  reply: IncomingMessage,
  response: ServerResponse,
  secrets: string[],
  onVerdict: (refused: boolean) => void,
): Promise<void> {
  const { statusCode: status = 502, headers } = reply;
  const encoding = headers['content-encoding'] ?? 'identity';
  const decoder = DECODERS[encoding]?.();
  const redirects = status >= 300 && status < 400;
  if (redirects || (!decoder && encoding !== 'identity')) {
    reply.destroy();
    const cause = redirects
      ? `a redirect (${status}), which the runner does not follow with its key; give the runner the final base URL`
      : 'a compression that the runner cannot read; switch that off in its gateway';
    return answerError(response, 502, `The model's host answered with ${cause}.`);
  }

  const masker = new Masker(secrets);
  const kept = Object.entries(headers).filter(([name]) => !DROPPED_HEADER.test(name));
  response.writeHead(status, masker.mask(Object.fromEntries(kept))).flushHeaders();
  if (status < 300) onVerdict(false);

  // Latin-1 maps bytes to characters one to one, so a binary stream passes unchanged.
  async function* masked(body: Readable) {
    let start = String(headers['x-amzn-errortype'] ?? '');
    for await (const piece of body as AsyncIterable<Buffer>) {
      const text = piece.toString('latin1');
      if (start.length < ERROR_BYTES) start += text;
      yield Buffer.from(masker.push(text), 'latin1');
    }
    if (refusesCredential(status, start.slice(0, ERROR_BYTES))) onVerdict(true);
    yield Buffer.from(masker.flush(), 'latin1');
  }
  await (decoder ? pipeline(reply, decoder, masked, response) : pipeline(reply, masked, response));
}
