import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '#refusal';
import type { CallOptions, Client } from './client.js';
import type { MethodDefinition, ServiceDefinition } from './definition.js';

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 5000;

type Call = (request: object, options?: CallOptions) => Promise<unknown>;

/**
 * Wraps a client. It gives an id to each request that takes one, and after an outage retries the
 * idempotent calls: those that their proto marks so, and those with an id.
 */
export function withRetries<D extends ServiceDefinition>(
  service: D,
  client: Client<D>,
  retries: number,
): Client<D> {
  const methods = Object.entries(service.methods).map(([name, method]) => {
    const call = client[name] as Call;
    return [name, method.responseStream ? call : retrying(method, call, retries)];
  });
  return Object.fromEntries(methods) as Client<D>;
}

function retrying(method: MethodDefinition, call: Call, retries: number): Call {
  const takesId = 'requestId' in (method.requestType.create() as object);
  if (!takesId && !method.options?.idempotencyLevel) return call;
  return async (given: { requestId?: string }, options) => {
    const request = takesId ? { ...given, requestId: given.requestId || randomUUID() } : given;
    for (let failures = 0; ; failures++) {
      try {
        return await call(request, options);
      } catch (error) {
        if (failures >= retries || !isOutage(error)) throw error;
        await backoff(failures, options?.signal);
      }
    }
  };
}

/** A TLS failure is no outage, because a refused certificate will be refused again. */
export function isOutage(error: unknown): boolean {
  return error instanceof Refusal && error.code === 'UNAVAILABLE' && error.reason !== 'TLS';
}

/** Waits for as long as a rate limit has asked, if the failure was one. */
export async function waitOutRateLimit(error: unknown, signal?: AbortSignal): Promise<void> {
  if (!(error instanceof Refusal) || !error.retryAfterSeconds) return;
  await sleep(error.retryAfterSeconds * 1000, undefined, { signal }).catch(() => undefined);
}

/**
 * Exponential backoff with jitter, so that a server that comes back does not get all its clients at
 * once.
 */
export async function backoff(failures: number, signal?: AbortSignal): Promise<void> {
  const longest = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
  await sleep(longest * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => undefined);
}
