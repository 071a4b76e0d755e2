import { useRef } from 'react';

// crypto.randomUUID is missing on a plain-HTTP address other than loopback.
const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');

/**
 * Sends a request with an id of its own. Sending the same request again after a failure repeats
 * the id, since the first may have arrived although its answer did not.
 */
export function useRequestId() {
  const unanswered = useRef<{ content: string; requestId: string }>(undefined);
  return async <Request, Response>(
    request: Request,
    send: (request: Request & { requestId: string }) => Promise<Response>,
  ) => {
    const content = JSON.stringify(request);
    if (unanswered.current?.content !== content) {
      unanswered.current = { content, requestId: randomId() };
    }
    const response = await send({ ...request, requestId: unanswered.current.requestId });
    unanswered.current = undefined;
    return response;
  };
}
