import { AsyncResource } from 'node:async_hooks';

interface LoopOptions {
  /** The longest pause between two passes. */
  periodMs: number;
  onError: (error: unknown) => void;
}

/**
 * Runs one pass at a time: at once when woken, and otherwise every period as a backstop. A pass
 * may return how many milliseconds from now it wants the next.
 */
export class Loop {
  private timer?: NodeJS.Timeout;
  private running?: Promise<void>;
  private woken = false;
  private stopped = false;

  /**
   * This is bound to the context in which the loop is made, so that a pass is not traced as part of
   * whatever woke it.
   */
  readonly wake = AsyncResource.bind((): void => {
    if (this.stopped) return;
    this.woken = true;
    this.running ??= this.drain();
  });

  constructor(
    private readonly pass: () => Promise<number | void>,
    private readonly options: LoopOptions,
  ) {}

  /** Resolves when the pass under way has ended. */
  async stop(): Promise<void> {
    this.stopped = true;
    await this.running;
    clearTimeout(this.timer);
  }

  private async drain(): Promise<void> {
    clearTimeout(this.timer);
    let pauseMs = this.options.periodMs;
    while (this.woken && !this.stopped) {
      this.woken = false;
      const wanted = await this.pass().catch(this.options.onError);
      pauseMs = Math.min(wanted ?? Infinity, this.options.periodMs);
    }
    this.running = undefined;
    this.timer = setTimeout(this.wake, pauseMs);
  }
}
