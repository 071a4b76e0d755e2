import { EventEmitter, once, setMaxListeners } from 'node:events';
import type { Instruction } from '#contracts/dispatcher/v1/runner';

export async function whenAborted(signal: AbortSignal): Promise<undefined> {
  if (!signal.aborted) await once(signal, 'abort');
}

/** Tells an attempt when to stop, and of new messages. Each signal also aborts those below it. */
export class AttemptSignals extends EventEmitter<{ messages: [] }> {
  private readonly detaching = new AbortController();
  private readonly fencing = new AbortController();
  private readonly stopping = new AbortController();
  /** The runner is shutting down, and leaves the attempt for its next start to adopt. */
  readonly detached = this.detaching.signal;
  /** Fencing: the attempt is stale, so it may no longer report or push to the card's branch. */
  readonly fenced = this.fencing.signal;
  /** No more work is wanted. */
  readonly stopped = this.stopping.signal;
  lastMessage = 0;

  constructor() {
    super();
    setMaxListeners(0, this.detached, this.fenced, this.stopped);
  }

  apply({ stop, stale, lastMessage = 0 }: Partial<Instruction>): void {
    if (stale) this.fencing.abort();
    if (stale || stop) this.stopping.abort();
    if (lastMessage <= this.lastMessage) return;
    this.lastMessage = lastMessage;
    this.emit('messages');
  }

  detach(): void {
    this.detaching.abort();
    this.apply({ stale: true });
  }
}
