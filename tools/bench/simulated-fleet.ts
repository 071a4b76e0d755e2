import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { Result } from '#contracts/dispatcher/v1/job';
import {
  type Assignment,
  RunnerServiceDefinition,
  type Welcome,
} from '#contracts/dispatcher/v1/runner';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { RUNNER_PROTOCOL } from '#installation';
import type { Client } from '#rpc';
import type { ClientFactory, Environment } from './environment.js';
import { STARTS_WORK } from './projects.js';

/** This is long enough for the previous round to be finished and recorded in every service. */
export const PAUSE_MS = 40;

/**
 * Runners that enrol, hold their streams and report through the gateway as real ones do, but
 * finish each job the moment it comes.
 */
export class SimulatedFleet {
  /** It emits a card's key, with the time, when a runner gets that card's job. */
  readonly assigned = new EventEmitter();
  private size = 0;

  constructor(
    private readonly bench: Environment,
    private readonly client: ClientFactory,
  ) {}

  async growTo(size: number, { slots }: { slots: number }) {
    const fleet = this.client(FleetServiceDefinition);
    const { token } = await fleet.createEnrolmentToken({ reusable: true });
    const names = Array.from({ length: size - this.size }, () => `runner-${(this.size += 1)}`);
    await pLimit(8).map(names, async (name) => {
      const { credential } = await fleet.enrol({ token, name });
      await this.connect(this.bench.connect(credential)(RunnerServiceDefinition), slots);
    });
  }

  /** Returns the milliseconds from the start of a move call until a runner has the card's job. */
  async timeDispatch(card: string) {
    const cards = this.client(CardServiceDefinition);
    await sleep(PAUSE_MS);
    const start = performance.now();
    const [[time]] = await Promise.all([
      once(this.assigned, card) as Promise<[number]>,
      cards.moveCard({ card, column: STARTS_WORK }),
    ]);
    return time - start;
  }

  private connect(dispatcher: Client<RunnerServiceDefinition>, roundSlots: number) {
    const { signal } = this.bench;
    const programs = [{ name: 'command' }];
    const advertisement = { version: 'simulated', protocol: RUNNER_PROTOCOL, roundSlots, programs };
    const held = new Set<string>();
    let welcome: (response: Welcome) => void;
    const welcomed = new Promise<Welcome>((resolve) => (welcome = resolve));

    async function* heartbeats() {
      yield { advertisement };
      const { heartbeatMs } = await welcomed;
      // Real runners do not start in the same second, so their heartbeats are spread.
      await sleep(Math.random() * heartbeatMs, undefined, { signal });
      for (;;) {
        yield { advertisement, attempts: [...held] };
        await sleep(heartbeatMs, undefined, { signal });
      }
    }
    const finish = async ({ attempt, job }: Assignment) => {
      this.assigned.emit(job?.card ?? '', performance.now());
      held.add(attempt);
      await dispatcher.reportAttempt({ attempt, outcome: { result: Result.SUCCEEDED } });
      held.delete(attempt);
    };
    const receive = async () => {
      for await (const response of dispatcher.connect(heartbeats(), { signal })) {
        if (response.welcome) welcome(response.welcome);
        if (response.assignment) void finish(response.assignment);
      }
    };
    return Promise.race([welcomed, receive()]);
  }
}
