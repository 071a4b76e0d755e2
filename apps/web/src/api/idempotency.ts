import { toBinary } from '@bufbuild/protobuf';
import type { Interceptor } from '@connectrpc/connect';
import { reasonOf } from './refusal.js';

// crypto.randomUUID and crypto.subtle are missing on a plain-HTTP address other than loopback.
const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');

/** Hashes a request with FNV-1a. The request itself is not stored, because it may hold a secret. */
const fingerprintOf = (bytes: Uint8Array) =>
  bytes.reduce(
    (hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n),
    0xcbf29ce484222325n,
  );

/** After this long without a retry, an identical request counts as a new one. */
const RETRY_WITHIN_MS = 10 * 60_000;

/**
 * Says whether a repeat of the request would create a duplicate. Other commands, such as Run,
 * depend on the current state: an old request id would make the server replay its old answer and do
 * nothing.
 */
const adds = (method: string, message: object) =>
  /^(Create|Plan)/.test(method) || ('text' in message && Boolean(message.text));

function idFor(key: string) {
  const [id, triedAt] = sessionStorage.getItem(key)?.split(' ') ?? [];
  const requestId = id && Date.now() - Number(triedAt) < RETRY_WITHIN_MS ? id : randomId();
  sessionStorage.setItem(key, `${requestId} ${Date.now()}`);
  return requestId;
}

/**
 * Idempotency: gives a request id to each command that adds something. Until the command has
 * succeeded, a retry gets the same id, even after a reload, because the first try may have arrived
 * although its answer did not.
 */
export const addIdempotencyKey: Interceptor = (next) => async (request) => {
  const { method } = request;
  if (request.stream || !('requestId' in method.input.field)) return next(request);
  if (!adds(method.name, request.message)) return next(request);
  const content = fingerprintOf(toBinary(method.input, request.message));
  const key = `yardmaster.request.${method.name}.${content}`;
  try {
    const message = Object.assign({ ...request.message }, { requestId: idFor(key) });
    const response = await next({ ...request, message });
    sessionStorage.removeItem(key);
    return response;
  } catch (error) {
    if (reasonOf(error) === 'ANSWER_LOST') sessionStorage.removeItem(key);
    throw error;
  }
};
