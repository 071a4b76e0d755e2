import { jetstreamManager } from '@nats-io/jetstream';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectNats, until } from '#testing';
import type { Cluster } from './cluster/cluster.js';
import type { ManagedProcess } from './cluster/managed-process.js';
import { LEASE_MS } from './cluster/replica.js';
import type { Random } from './random.js';

/** One fault, aimed at its targets. No two faults have the same target at once. */
export interface Fault {
  /** These are names: of processes, of stores, or `github`. */
  targets: string[];
  /** Does the fault and undoes it. It returns 'missed' if the fault found nothing to act on. */
  inject(stopped: AbortSignal): Promise<'missed' | void>;
}

type Aim = (cluster: Cluster, random: Random) => Fault;
type Select = (cluster: Cluster, random: Random) => ManagedProcess[];

/** The services that a card depends on most are listed twice, so they are hit more often. */
const SERVICES =
  'gateway board dispatcher release gateway board dispatcher release fleet review demo';

const WRITES = [/^PUT .*merge/, /^PUT .*merge/, /^POST .*pulls$/, /^POST .*graphql/];
const LONGEST_WAIT_MS = 20_000;

const STREAM = 'yardmaster';
const LOOK_BACK = 600;
const REPEATS = 150;

const briefly = (random: Random) => sleep(random.between(500, 2500));
const pastTheLease = (random: Random) => sleep(LEASE_MS + random.between(3000, 6000));
const namesOf = (targets: { name: string }[]) => targets.map(({ name }) => name);

const anyRunner: Select = ({ runners }, random) => [random.pick(runners)];
const replicasOfAny: Select = ({ replicas }, random) => {
  const name = random.pick(SERVICES.split(' '));
  return replicas.filter(({ service }) => service === name);
};
const anyReplica: Select = (cluster, random) => [random.pick(replicasOfAny(cluster, random))];

const kill =
  (select: Select): Aim =>
  (cluster, random) => {
    const processes = select(cluster, random);
    async function inject() {
      await Promise.all(processes.map((each) => each.end('SIGKILL')));
      await briefly(random);
      await Promise.all(processes.map((each) => each.start()));
    }
    return { targets: namesOf(processes), inject };
  };

const pause =
  (select: Select): Aim =>
  (cluster, random) => {
    const processes = select(cluster, random);
    async function inject() {
      for (const each of processes) each.pause();
      await random.pick([briefly, pastTheLease])(random);
      for (const each of processes) each.resume();
    }
    return { targets: namesOf(processes), inject };
  };

const cutOffRunner: Aim = ({ runners }, random) => {
  const { name, loadBalancer } = random.pick(runners);
  async function inject() {
    loadBalancer.cut(random.pick(['reset', 'silence']));
    await random.pick([briefly, pastTheLease, pastTheLease])(random);
    loadBalancer.restore();
  }
  return { targets: [name], inject };
};

const fillDisk: Aim = ({ runners }, random) => {
  const { name, disk } = runners.find(({ disk }) => disk) ?? {};
  async function inject() {
    for (let times = random.between(3, 7); times > 0; times--) {
      // It is filled again and again, to take whatever the runner frees.
      await disk?.fill();
      await sleep(1000);
    }
    await disk?.free();
  }
  return { targets: name ? [name] : [], inject };
};

const restartPostgres: Aim = ({ postgres }, random) => ({
  targets: [postgres.name],
  async inject() {
    await (random.chance(0.5) ? postgres.kill() : postgres.stop());
    await briefly(random);
    await postgres.start();
  },
});

const wipeNats: Aim = ({ nats }, random) => ({
  targets: [nats.name],
  async inject() {
    await nats.kill();
    await rm(join(nats.folder, 'jetstream'), { recursive: true });
    await briefly(random);
    await nats.start();
  },
});

const replayEvents: Aim = ({ nats }, random) => ({
  targets: [nats.name],
  inject: () => republish(nats.url, random),
});

const failAfterActing: Aim = ({ github: { faults } }, random) => ({
  targets: ['github'],
  async inject() {
    faults.afterActing = random.pick(WRITES);
    const deadline = Date.now() + LONGEST_WAIT_MS;
    while (faults.afterActing && Date.now() < deadline) await sleep(100);
    const missed = faults.afterActing !== undefined;
    faults.afterActing = undefined;
    return missed ? 'missed' : undefined;
  },
});

const rollServices: Aim = ({ replicas }) => ({
  targets: namesOf(replicas),
  async inject(stopped) {
    for (const replica of replicas) {
      if (stopped.aborted) return;
      await replica.end('SIGTERM');
      await replica.start();
    }
  },
});

/** Each kind of fault, with how often it comes among 40. */
export const FAULTS = {
  killReplica: { weight: 7, aim: kill(anyReplica) },
  killService: { weight: 2, aim: kill(replicasOfAny) },
  pauseReplica: { weight: 6, aim: pause(anyReplica) },
  killRunner: { weight: 4, aim: kill(anyRunner) },
  pauseRunner: { weight: 2, aim: pause(anyRunner) },
  cutOffRunner: { weight: 4, aim: cutOffRunner },
  fillDisk: { weight: 2, aim: fillDisk },
  restartPostgres: { weight: 3, aim: restartPostgres },
  wipeNats: { weight: 3, aim: wipeNats },
  replayEvents: { weight: 3, aim: replayEvents },
  failAfterActing: { weight: 3, aim: failAfterActing },
  rollServices: { weight: 1, aim: rollServices },
};

export type FaultKind = keyof typeof FAULTS;

/** Publishes some of the stream's recent events once more, old ones after new ones. */
async function republish(url: string, random: Random) {
  const nats = await connectNats(url);
  try {
    const manager = await jetstreamManager(nats, { timeout: 60_000 });
    // After a wipe, the services have to make the stream and fill it first.
    const { last_seq: last } = await until(async () => {
      const { state } = await manager.streams.info(STREAM);
      return state.messages > 0 && state;
    });
    const recent = Array.from({ length: Math.min(last, LOOK_BACK) }, (_, index) => last - index);
    for (const seq of random.shuffle(recent).slice(0, REPEATS)) {
      const message = await manager.streams.getMessage(STREAM, { seq });
      if (!message) continue;
      await manager.jetstream().publish(message.subject, message.data, { headers: message.header });
    }
  } finally {
    await nats.close();
  }
}
