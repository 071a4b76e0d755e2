import { once } from 'node:events';

/** Aborted when this process is asked to stop, or its terminal closes. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  // Repeated signals are ignored: under `npm start`, both the terminal and npm send one Ctrl-C.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop.abort());
  return stop.signal;
}

export async function aborted(signal: AbortSignal): Promise<undefined> {
  if (!signal.aborted) await once(signal, 'abort');
}
