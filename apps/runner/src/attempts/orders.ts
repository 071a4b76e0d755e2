import { EventEmitter, setMaxListeners } from 'node:events';
import type { Instruction } from '#contracts/dispatcher/v1/runner';

/** What is wanted of an attempt. Each signal includes those above it. */
export class Orders extends EventEmitter<{ messages: [] }> {
  private readonly leaving = new AbortController();
  private readonly losing = new AbortController();
  private readonly ending = new AbortController();
  /** The runner is stopping, and the attempt is for its successor. */
  readonly left = this.leaving.signal;
  /** Nothing may be pushed or reported any more. */
  readonly lost = this.losing.signal;
  /** No more work is wanted. */
  readonly ended = this.ending.signal;
  lastMessage = 0;

  constructor() {
    super();
    setMaxListeners(0, this.left, this.lost, this.ended);
  }

  take({ stop, stale, lastMessage = 0 }: Partial<Instruction>): void {
    if (stale) this.losing.abort();
    if (stale || stop) this.ending.abort();
    if (lastMessage <= this.lastMessage) return;
    this.lastMessage = lastMessage;
    this.emit('messages');
  }

  leave(): void {
    this.leaving.abort();
    this.take({ stale: true });
  }
}
