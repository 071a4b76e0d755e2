import { Injectable } from '@nestjs/common';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { Refusal } from '#rpc';
import { Loops, Peers, Settings } from '#service';

/** Leases run out only while this ticks, so a door that is shut costs no runner its job. */
@Injectable()
export class LeaseTicker {
  constructor(peers: Peers, settings: Settings, loops: Loops) {
    const queue = peers.client(QueueServiceDefinition);
    const tick = async (signal: AbortSignal) => {
      try {
        await queue.tickLeases({}, { signal });
      } catch (error) {
        // A dispatcher that is away has no use for a tick.
        if (!(error instanceof Refusal && error.retryable)) throw error;
      }
    };
    loops.add(tick, {
      periodMs: settings.period('HEARTBEAT', 10_000),
      failure: 'The dispatcher refused a tick',
    });
  }
}
