import type { Message } from '#contracts/board/v1/round';

/** Several messages joined into one. The text is empty if the agent has had them all as replies. */
export interface Batch {
  /** The number of the last message that came from the board. */
  number: number;
  text: string;
  count: number;
}

/** Messages that have not been sent to the agent yet. A restarted runner repeats earlier ones. */
export class Inbox {
  onArrival?: () => void;
  private readonly waiting: string[] = [];

  constructor(private newest: number) {}

  add(messages: Message[]): void {
    for (const { number, text } of messages) {
      if (number <= this.newest) continue;
      this.waiting.push(text);
      this.newest = number;
    }
    this.onArrival?.();
  }

  /** Adds a message that arose on the runner. The board does not know of it, so it has no number. */
  addLocal(text: string): void {
    this.waiting.push(text);
    this.onArrival?.();
  }

  peek(): Batch | undefined {
    const { length: count } = this.waiting;
    const text = this.waiting.filter(Boolean).join('\n\n');
    return count > 0 ? { number: this.newest, text, count } : undefined;
  }

  markSent({ count }: Batch): void {
    this.waiting.splice(0, count);
  }
}
