import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '#refusal';
import type { Settings } from '#settings';

/** Graceful shutdown: streams are ended, and other work is given time to drain. */
export class Shutdown {
  private readonly stopping = new AbortController();
  private readonly unfinished = new Set<Promise<unknown>>();

  constructor(private readonly settings: Settings) {
    // Every open stream listens.
    setMaxListeners(0, this.stopping.signal);
  }

  /**
   * Calls the listener at the stop with the refusal for a stream's caller, unless `over` is aborted
   * first.
   */
  onStop(over: AbortSignal, listener: (refusal: Refusal) => void): void {
    const { signal } = this.stopping;
    const tell = () => listener(signal.reason as Refusal);
    if (signal.aborted) return tell();
    signal.addEventListener('abort', tell);
    over.addEventListener('abort', () => signal.removeEventListener('abort', tell));
  }

  /** Keeps Postgres and NATS open for work that goes on after its call has been answered. */
  waitFor(work: Promise<unknown>): void {
    const settled: Promise<unknown> = work
      .catch(() => undefined)
      .then(() => this.unfinished.delete(settled));
    this.unfinished.add(settled);
  }

  /** Ends the streams, and resolves to whether the rest finished within the grace period. */
  drain(finish: () => Promise<unknown>): Promise<boolean> {
    const sentence = `The ${this.settings.service} service is stopping; call again.`;
    this.stopping.abort(new Refusal('UNAVAILABLE', 'STOPPING', sentence));
    return this.inTime(finish().then(() => Promise.all(this.unfinished)));
  }

  /** Resolves to whether the work was done within the grace period, or the time given. */
  async inTime(work: Promise<unknown>, ms = this.settings.SHUTDOWN_GRACE_MS): Promise<boolean> {
    const done = new AbortController();
    const overdue = sleep(ms, false, { signal: done.signal });
    return Promise.race([work.then(() => true), overdue]).finally(() => done.abort());
  }
}
