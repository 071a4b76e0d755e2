import type { Message } from '#contracts/board/v1/round';

/** Messages that have not been sent to the agent yet. A restarted runner repeats earlier ones. */
export class Inbox {
  onArrival?: () => void;
  private waiting: Message[] = [];

  constructor(private newest: number) {}

  add(messages: Message[]): void {
    this.waiting.push(...messages.filter(({ number }) => number > this.newest));
    this.newest = this.waiting.at(-1)?.number ?? this.newest;
    this.onArrival?.();
  }

  /** All that wait, as one message with the number of the last. */
  peek(): Message | undefined {
    const text = this.waiting.map((message) => message.text).join('\n\n');
    return this.waiting.length > 0 ? { number: this.newest, text } : undefined;
  }

  markSent(upTo: number): void {
    this.waiting = this.waiting.filter(({ number }) => number > upTo);
  }
}
