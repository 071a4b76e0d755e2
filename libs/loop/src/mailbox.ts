/** Collects what arrives by callback for one reader, who takes it in batches until aborted. */
export class Mailbox<T> {
  private items: T[] = [];
  private notify?: () => void;

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener('abort', () => this.notify?.(), { once: true });
  }

  readonly put = (item: T): void => {
    this.items.push(item);
    this.notify?.();
  };

  async *[Symbol.asyncIterator](): AsyncGenerator<T[]> {
    while (!this.signal.aborted) {
      if (this.items.length > 0) yield this.items.splice(0);
      else await new Promise<void>((resolve) => (this.notify = resolve));
    }
  }
}
