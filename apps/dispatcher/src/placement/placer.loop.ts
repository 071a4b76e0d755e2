import { Injectable } from '@nestjs/common';
import type { Loop } from '#loop';
import { Loops } from '#service';
import { Replicas } from '../replicas.service.js';
import { DispatcherSettings } from '../settings.js';
import { Claims } from './claims.service.js';
import { Lanes } from './lanes.service.js';
import { Planner } from './planner.service.js';

/** Plans grow while they fill up, so a queue that cannot move is read only at its head. */
const FEWEST = 2;
const MOST_IN_A_PLAN = 16;

/** Starts jobs, the first in order first, whenever news says that one may start. */
@Injectable()
export class Placer {
  private readonly placing: Loop;
  private readonly backstop: Loop;
  private planSize = FEWEST;

  constructor(
    private readonly lanes: Lanes,
    private readonly planner: Planner,
    private readonly claims: Claims,
    replicas: Replicas,
    settings: DispatcherSettings,
    loops: Loops,
  ) {
    const options = {
      periodMs: settings.PLACEMENT_SWEEP_MS,
      failure: 'Jobs could not be placed',
    };
    this.placing = loops.add(() => this.placeNext(), options);
    this.backstop = loops.add(() => lanes.recount().then(this.placing.wake), options);
    replicas.onGap(this.backstop.wake);
    replicas.on('opening', ({ lane }) => {
      if (lane) lanes.notice(lane);
      this.placing.wake();
    });
    // Jobs that preferred a runner may go to another once it has left.
    replicas.on('presence', this.placing.wake);
    lanes.onOffer(this.placing.wake);
  }

  private async placeNext(): Promise<void> {
    if (this.lanes.none) return;
    const plan = await this.planner.plan(this.planSize);
    const { length } = plan.picks;
    this.planSize = length === this.planSize ? Math.min(2 * length, MOST_IN_A_PLAN) : FEWEST;
    if (length === 0) return;
    await this.claims.claim(plan);
    this.placing.wake();
  }
}
