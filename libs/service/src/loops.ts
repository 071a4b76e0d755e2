import { Loop } from '#loop';
import type { Logger } from '#telemetry';

interface Description {
  /** The longest pause between two passes. */
  periodMs: number;
  /** What the log says when a pass throws. */
  failure: string;
}

/** A service's background loops, which run from when it has started until it stops. */
export class Loops {
  private readonly loops: Loop[] = [];
  private readonly stopping = new AbortController();

  constructor(private readonly logger: Logger) {}

  /** Call this from a constructor. A long pass must watch the signal, since a stop waits for it. */
  add(pass: (stopping: AbortSignal) => Promise<number | void>, { periodMs, failure }: Description) {
    const loop = new Loop(() => pass(this.stopping.signal), {
      periodMs,
      onError: (err) => {
        if (!this.stopping.signal.aborted) this.logger.warn({ err }, failure);
      },
    });
    this.loops.push(loop);
    return loop;
  }

  start(): void {
    for (const loop of this.loops) loop.wake();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }
}
