import { once } from 'node:events';

/** Aborted when this process is asked to stop, or its terminal closes. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  // Repeats are swallowed too: under `npm start`, one Ctrl-C arrives from the terminal and from npm.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop.abort());
  return stop.signal;
}

export async function aborted(signal: AbortSignal): Promise<undefined> {
  if (!signal.aborted) await once(signal, 'abort');
}
