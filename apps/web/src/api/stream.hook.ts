import { useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react';
import { connectionBudget } from './connection-budget.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;
/** A window over the connection budget streams for `TURN_MS`, and then pauses for `REST_MS`. */
const TURN_MS = 400;
const REST_MS = 4000;

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

function onVisibilityChange(listener: () => void) {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/**
 * Keeps a stream open, reconnecting with backoff, and returns the error that keeps it from opening,
 * if there is one. A browser allows six connections to a host over all its tabs. So a hidden tab
 * closes its streams, and no page holds more than three: the project's, and one for each pane of a
 * card. Windows that are visible side by side share the connections.
 */
export function useStream<Response>(
  open: (signal: AbortSignal) => AsyncIterable<Response>,
  receive: (response: Response, first: boolean) => void,
) {
  const hidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  const takesTurns = useSyncExternalStore(connectionBudget.subscribe, connectionBudget.isUsedUp);
  const [error, setError] = useState<unknown>();
  const onOpen = useEffectEvent(open);
  const onResponse = useEffectEvent(receive);

  useEffect(() => (hidden ? undefined : connectionBudget.addStream()), [hidden]);

  useEffect(() => {
    if (hidden) return undefined;
    const controller = new AbortController();
    const { signal } = controller;
    async function follow() {
      for (let pauseMs = FIRST_PAUSE_MS; !signal.aborted;) {
        let first = true;
        const turn = new AbortController();
        try {
          for await (const response of onOpen(AbortSignal.any([signal, turn.signal]))) {
            if (signal.aborted) return;
            if (first && takesTurns) setTimeout(() => turn.abort(), TURN_MS);
            setError(undefined);
            onResponse(response, first);
            first = false;
          }
        } catch (failure) {
          // Only a failure to open is reported. A stream that broke off is simply opened again.
          if (first && !signal.aborted) setError(failure);
        }
        pauseMs = first ? Math.min(pauseMs * 2, LONGEST_PAUSE_MS) : FIRST_PAUSE_MS;
        await pause((turn.signal.aborted ? REST_MS : pauseMs) * (0.5 + Math.random() / 2));
      }
    }
    void follow();
    return () => controller.abort();
  }, [hidden, takesTurns]);

  return error;
}
