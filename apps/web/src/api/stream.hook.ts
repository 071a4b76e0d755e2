import { useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react';
import { streamShare } from './connection-budget.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;
/** A window that has no connections left to hold catches up for a turn, and then rests. */
const TURN_MS = 400;
const REST_MS = 4000;

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

function onVisibilityChange(listener: () => void) {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/**
 * Keeps a stream open, and returns the error that keeps it from opening again, if there is one.
 * A browser allows a host six connections over all its tabs, so a hidden tab lets go of its streams
 * and no page holds more than three: the project's, and one for each pane of a card. Windows that are
 * visible side by side share what there is.
 */
export function useStream<Response>(
  open: (signal: AbortSignal) => AsyncIterable<Response>,
  receive: (response: Response, first: boolean) => void,
) {
  const hidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  const takesTurns = useSyncExternalStore(streamShare.subscribe, streamShare.isUsedUp);
  const [error, setError] = useState<unknown>();
  const onOpen = useEffectEvent(open);
  const onResponse = useEffectEvent(receive);

  useEffect(() => (hidden ? undefined : streamShare.want()), [hidden]);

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
          // A stream that merely broke off is worth no notice, unless it then fails to open.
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
