import { useProxyForFetch } from '#company-proxy';
import { requireForReadiness, startTelemetry } from '#telemetry';
import { fail } from '../terminal/output.js';
import { monitorAddress, openMonitor } from './monitor.js';
import { aborted, stopSignal } from './stop-signal.js';

export interface Hosted {
  stop(): Promise<void>;
  /** Resolves with the cause if the service or runner cannot go on. */
  failed?: Promise<unknown>;
}

interface HostOptions {
  report?: (error: unknown) => unknown;
  /** Where probes and scrapes are answered, if anywhere. */
  monitor?: typeof monitorAddress;
}

/**
 * Runs a service or a runner until it fails or the process is told to stop. The process then exits,
 * since a start that failed or was cut short may have left sockets and timers behind.
 */
export async function host(
  name: string,
  start: () => Promise<Hosted>,
  { report = fail, monitor = monitorAddress }: HostOptions = {},
): Promise<never> {
  const stopped = aborted(stopSignal());
  let flush = () => Promise.resolve();
  const started = requireForReadiness(() => 'The process is starting.');
  try {
    flush = await startTelemetry(name);
    await useProxyForFetch();
    const address = monitor();
    if (address) await openMonitor(address);
    const hosted = await Promise.race([start(), stopped]);
    started();
    try {
      const failed = hosted?.failed?.then((cause) => Promise.reject(cause as Error));
      await Promise.race(failed ? [stopped, failed] : [stopped]);
    } finally {
      requireForReadiness(() => 'The process is stopping.');
      await hosted?.stop();
    }
  } catch (error) {
    process.exitCode = 1;
    await report(error);
  }
  // A failure to deliver traces does not change the exit code.
  await flush().catch(() => undefined);
  process.exit();
}
