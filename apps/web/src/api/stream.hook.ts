import { useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

function onVisibilityChange(listener: () => void) {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/**
 * Keeps a stream open, and returns the error that keeps it from opening again, if there is one.
 * A browser allows a host six connections over all its tabs, so a hidden tab lets go of its streams
 * and no page holds more than three: the project's, and one for each pane of a card.
 */
export function useStream<Response>(
  open: (signal: AbortSignal) => AsyncIterable<Response>,
  receive: (response: Response, first: boolean) => void,
) {
  const hidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  const [error, setError] = useState<unknown>();
  const onOpen = useEffectEvent(open);
  const onResponse = useEffectEvent(receive);

  useEffect(() => {
    if (hidden) return undefined;
    const controller = new AbortController();
    const { signal } = controller;
    async function follow() {
      for (let pauseMs = FIRST_PAUSE_MS; !signal.aborted;) {
        let first = true;
        try {
          for await (const response of onOpen(signal)) {
            if (signal.aborted) return;
            setError(undefined);
            onResponse(response, first);
            first = false;
          }
        } catch (failure) {
          // A stream that merely broke off is worth no notice, unless it then fails to open.
          if (first && !signal.aborted) setError(failure);
        }
        pauseMs = first ? Math.min(pauseMs * 2, LONGEST_PAUSE_MS) : FIRST_PAUSE_MS;
        await pause(pauseMs * (0.5 + Math.random() / 2));
      }
    }
    void follow();
    return () => controller.abort();
  }, [hidden]);

  return error;
}
