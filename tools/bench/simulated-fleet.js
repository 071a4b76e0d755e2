import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { Result } from '#contracts/dispatcher/v1/job';
import { RunnerServiceDefinition } from '#contracts/dispatcher/v1/runner';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { RUNNER_PROTOCOL } from '#installation';

/**
 * Runners that enrol, hold their streams and report through the gateway as real ones do, but
 * finish each job the moment it comes. Emits a card's key, with the time, when a runner gets it.
 */
export class SimulatedFleet extends EventEmitter {
  #size = 0;

  constructor(rig, client) {
    super();
    this.rig = rig;
    this.fleet = client(FleetServiceDefinition);
  }

  async growTo(size, { slots }) {
    const { token } = await this.fleet.createEnrolmentToken({ reusable: true });
    const names = Array.from({ length: size - this.#size }, () => `runner-${(this.#size += 1)}`);
    await pLimit(8).map(names, async (name) => {
      const { credential } = await this.fleet.enrol({ token, name });
      await this.#connect(this.rig.connect(credential)(RunnerServiceDefinition), slots);
    });
  }

  #connect(dispatcher, roundSlots) {
    const { signal } = this.rig;
    const programs = [{ name: 'command' }];
    const advertisement = { version: 'simulated', protocol: RUNNER_PROTOCOL, roundSlots, programs };
    const held = new Set();
    let welcome;
    const welcomed = new Promise((resolve) => (welcome = resolve));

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
    const finish = async ({ attempt, job }) => {
      this.emit(job.card, performance.now());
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
