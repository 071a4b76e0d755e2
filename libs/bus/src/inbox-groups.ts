import { AsyncResource } from 'node:async_hooks';
import type { Transaction } from '#database';
import type { Snapshot } from './topics.js';

/** A group holds its project's lock for all of its events, and people's commands wait for that. */
const MOST_IN_A_GROUP = 16;

export interface Delivery extends Snapshot {
  work: (tx: Transaction) => Promise<unknown>;
}

interface Waiting extends Delivery {
  settle: (outcome: Promise<void>) => void;
}

/**
 * Lets the events that arrive while one is being applied share the next transaction. An event that
 * finds nothing under way is applied at once, so no event waits for others to come.
 */
export class InboxGroups {
  private readonly queues = new Map<string, Waiting[]>();

  constructor(private readonly apply: (deliveries: Delivery[]) => Promise<void>) {}

  join(name: string, delivery: Delivery): Promise<void> {
    return new Promise((settle) => {
      // Binding keeps the work in its own event's trace.
      const waiting = { ...delivery, work: AsyncResource.bind(delivery.work), settle };
      const queue = this.queues.get(name);
      if (queue) queue.push(waiting);
      else void this.drain(name, [waiting]);
    });
  }

  private async drain(name: string, queue: Waiting[]): Promise<void> {
    this.queues.set(name, queue);
    while (queue.length > 0) await this.applyAll(queue.splice(0, MOST_IN_A_GROUP));
    this.queues.delete(name);
  }

  /** A failing event must not fail the others, so a group that fails is applied again one by one. */
  private async applyAll(group: Waiting[]): Promise<void> {
    const applied = this.apply(group);
    const [{ status }] = await Promise.allSettled([applied]);
    for (const each of group) {
      if (status === 'rejected' && group.length > 1) await this.applyAll([each]);
      else each.settle(applied);
    }
  }
}
