import { Injectable } from '@nestjs/common';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { Loop } from '#loop';
import { Peers, Settings } from '#service';
import { Logger } from '#telemetry';

/** Leases run out only while this ticks, so a door that is shut costs no runner its job. */
@Injectable()
export class LeaseTicker {
  private readonly loop: Loop;
  private readonly stopped = new AbortController();

  constructor(peers: Peers, settings: Settings, logger: Logger) {
    const queue = peers.client(QueueServiceDefinition);
    const tick = async () => void (await queue.tickLeases({}, { signal: this.stopped.signal }));
    this.loop = new Loop(tick, {
      periodMs: settings.period('HEARTBEAT', 10_000),
      onError: (err) => logger.debug({ err }, 'The dispatcher missed a tick'),
    });
  }

  start(): void {
    this.loop.wake();
  }

  stop(): Promise<void> {
    this.stopped.abort();
    return this.loop.stop();
  }
}
