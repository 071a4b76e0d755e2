import { once } from 'node:events';
import type { Call } from './call.js';
import type { Shutdown } from './shutdown.js';

type Responses = (signal: AbortSignal) => AsyncIterable<unknown>;

/** Writes a stream until it ends, its caller leaves or the service stops, which is a Refusal. */
export function writeStream(call: Call, responses: Responses, shutdown: Shutdown): Promise<void> {
  const over = new AbortController();
  call.once('cancelled', () => over.abort());
  if (call.cancelled) return Promise.resolve();
  return new Promise<void>((resolve, reject) => {
    // A handler that waits for its next request learns of the stop only once the call has ended.
    shutdown.onStop(over.signal, (refusal) => {
      reject(refusal);
      over.abort();
    });
    if (!over.signal.aborted) shutdown.waitFor(write(call, responses, over).then(resolve, reject));
  });
}

/** Takes the next response only when the caller has room for it, which an Observable cannot. */
async function write(call: Call, responses: Responses, over: AbortController): Promise<void> {
  const { signal } = over;
  try {
    for await (const response of responses(signal)) {
      if (signal.aborted) return;
      if (!call.write(response)) await once(call, 'drain', { signal });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    over.abort();
  }
}
