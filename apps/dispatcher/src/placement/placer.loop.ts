import { Injectable } from '@nestjs/common';
import type { Loop } from '#loop';
import { Loops, Settings } from '#service';
import { Replicas } from '../replicas.service.js';
import { Claims } from './claims.service.js';
import { Lanes } from './lanes.service.js';

/** Starts jobs, one at a time and the first in order first, whenever news says that one may start. */
@Injectable()
export class Placer {
  private readonly placing: Loop;
  private readonly backstop: Loop;

  constructor(
    private readonly lanes: Lanes,
    private readonly claims: Claims,
    replicas: Replicas,
    settings: Settings,
    loops: Loops,
  ) {
    const options = {
      periodMs: settings.period('PLACEMENT_SWEEP', 10_000),
      failure: 'Jobs could not be placed',
    };
    this.placing = loops.add(() => this.placeNext(), options);
    this.backstop = loops.add(() => lanes.recount().then(this.placing.wake), options);
    replicas.onGap(this.backstop.wake);
    replicas.on('opening', ({ lane }) => {
      if (lane) lanes.notice(lane);
      this.placing.wake();
    });
    lanes.onOffer(this.placing.wake);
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
