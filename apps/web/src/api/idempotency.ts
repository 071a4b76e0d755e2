import { toBinary } from '@bufbuild/protobuf';
import type { Interceptor } from '@connectrpc/connect';
import { reasonOf } from './refusal.js';

// crypto.randomUUID and crypto.subtle are missing on a plain-HTTP address other than loopback.
const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');

/** FNV-1a. A request may hold a secret, so it is not stored itself. */
const fingerprintOf = (bytes: Uint8Array) =>
  bytes.reduce(
    (hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n),
    0xcbf29ce484222325n,
  );

/** After this long without a try, the same words are meant anew. */
const RETRY_WITHIN_MS = 10 * 60_000;

/**
 * A repeat of these would make a second thing, or say one twice. Any other command, such as Run, is
 * judged by the state that it meets, and an old id would get it an old answer in place of an effect.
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
 * Gives an id to a command that adds something. Until it has succeeded, the same command gets the
 * same id, also after a reload, since the first may have arrived although its answer did not.
 */
export const identify: Interceptor = (next) => async (request) => {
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
