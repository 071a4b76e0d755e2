import { Refusal } from '#refusal';
import { backoff, isOutage, waitOutRateLimit } from './retry.js';

const TRANSIENT_REASONS = ['ROLES_CHANGED', 'RATE_LIMIT'];

/**
 * A stream that outlives restarts of the server: `open` is called again with the last cursor that
 * was handed on, or with none if there was none yet. It goes on until the signal or a refusal ends it.
 */
export async function* resumable<Response>(
  open: (cursor: string | undefined) => AsyncIterable<Response>,
  cursorOf: (response: Response) => string,
  signal?: AbortSignal,
): AsyncGenerator<Response> {
  let cursor: string | undefined;
  for (let failures = 0; !signal?.aborted; failures++) {
    try {
      for await (const response of open(cursor)) {
        failures = 0;
        cursor = cursorOf(response);
        yield response;
      }
    } catch (error) {
      const transient = error instanceof Refusal && TRANSIENT_REASONS.includes(error.reason);
      if (!transient && !isOutage(error)) throw error;
      await waitOutRateLimit(error, signal);
    }
    await backoff(failures, signal);
  }
}
