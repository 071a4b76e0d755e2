import {
  type BeforeApplicationShutdown,
  Injectable,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { Loop } from '#loop';
import { Settings } from '#service';
import { Logger } from '#telemetry';
import { Replicas } from '../replicas.service.js';
import { Claims } from './claims.service.js';
import { Lanes } from './lanes.service.js';

/** Starts jobs, one at a time and the first in order first, whenever news says that one may start. */
@Injectable()
export class Placer implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly placing: Loop;
  private readonly backstop: Loop;

  constructor(
    private readonly lanes: Lanes,
    private readonly claims: Claims,
    replicas: Replicas,
    settings: Settings,
    logger: Logger,
  ) {
    const options = {
      periodMs: settings.period('PLACEMENT_SWEEP', 10_000),
      onError: (err: unknown) => logger.warn({ err }, 'Jobs could not be placed'),
    };
    this.placing = new Loop(() => this.placeNext(), options);
    this.backstop = new Loop(() => lanes.recount().then(this.placing.wake), options);
    replicas.onGap(this.backstop.wake);
    replicas.on('opening', ({ lane }) => {
      if (lane) lanes.notice(lane);
      this.placing.wake();
    });
    lanes.onOffer(this.placing.wake);
  }

  onApplicationBootstrap(): void {
    this.backstop.wake();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([this.backstop.stop(), this.placing.stop()]);
  }

  private async placeNext(): Promise<void> {
    if (this.lanes.none) return;
    const passedOver: string[] = [];
    const [first, capacity] = await Promise.all([this.lanes.heads([]), this.claims.capacity()]);
    let heads = first;
    for (let job = heads.shift(); job; job = heads.shift()) {
      const result = await this.claims.place(job, capacity);
      if (result === 'tried') return this.placing.wake();
      if (result === 'elsewhere') {
        passedOver.push(job.id);
        heads = await this.lanes.heads(passedOver);
      }
    }
  }
}
