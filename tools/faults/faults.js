import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { replayEvents } from './replay.js';
import { LEASE_MS } from './rig/services.js';

/** The services that a card's way depends on most are hit most often. */
const SERVICES =
  'gateway board dispatcher release gateway board dispatcher release fleet review demo';

const WRITES = [/^PUT .*merge/, /^PUT .*merge/, /^POST .*pulls$/, /^POST .*graphql/];
const LONGEST_WAIT_MS = 20_000;

const briefly = (random) => sleep(random.between(500, 2500));
const pastTheLease = (random) => sleep(LEASE_MS + random.between(3000, 6000));
const eitherWay = (random) => random.pick([briefly, pastTheLease])(random);

const anyRunner = ({ runners }, random) => [random.pick(runners)];
const replicasOfAny = ({ replicas }, random) => {
  const name = random.pick(SERVICES.split(' '));
  return replicas.filter(({ service }) => service === name);
};
const anyReplica = (rig, random) => [random.pick(replicasOfAny(rig, random))];

async function kill(members, random) {
  await Promise.all(members.map((member) => member.end('SIGKILL')));
  await briefly(random);
  await Promise.all(members.map((member) => member.start()));
}

async function pause([member], random) {
  member.pause();
  await eitherWay(random);
  member.resume();
}

/**
 * Each kind of fault: how often it comes in a deck, whom it `hits`, and how it is done and undone.
 * No two faults hit the same target at once.
 */
export const FAULTS = {
  killReplica: { copies: 7, hits: anyReplica, inflict: kill },
  killService: { copies: 2, hits: replicasOfAny, inflict: kill },
  pauseReplica: { copies: 6, hits: anyReplica, inflict: pause },
  killRunner: { copies: 4, hits: anyRunner, inflict: kill },
  pauseRunner: { copies: 2, hits: anyRunner, inflict: pause },

  cutOffRunner: {
    copies: 4,
    hits: anyRunner,
    async inflict([{ front }], random) {
      front.cut(random.pick(['reset', 'silence']));
      await random.pick([briefly, pastTheLease, pastTheLease])(random);
      front.mend();
    },
  },

  fillDisk: {
    copies: 2,
    hits: ({ runners }) => runners.filter(({ disk }) => disk),
    async inflict([{ disk }], random) {
      for (let times = random.between(3, 7); times > 0; times--) {
        // What the runner frees is taken too.
        await disk.fill();
        await sleep(1000);
      }
      await disk.free();
    },
  },

  restartPostgres: {
    copies: 3,
    hits: ({ postgres }) => [postgres],
    async inflict([postgres], random) {
      await (random.chance(0.5) ? postgres.kill() : postgres.stop());
      await briefly(random);
      await postgres.start();
    },
  },

  wipeNats: {
    copies: 3,
    hits: ({ nats }) => [nats],
    async inflict([nats], random) {
      await nats.kill();
      await rm(join(nats.folder, 'jetstream'), { recursive: true });
      await briefly(random);
      await nats.start();
    },
  },

  replayEvents: {
    copies: 3,
    hits: ({ nats }) => [nats],
    inflict: ([nats], random) => replayEvents(nats.url, random),
  },

  failAfterActing: {
    copies: 3,
    hits: ({ github }) => [Object.assign(github.faults, { name: 'github' })],
    async inflict([faults], random) {
      faults.afterActing = random.pick(WRITES);
      const deadline = Date.now() + LONGEST_WAIT_MS;
      while (faults.afterActing && Date.now() < deadline) await sleep(100);
      const missed = faults.afterActing !== undefined;
      faults.afterActing = undefined;
      return { missed };
    },
  },

  rollServices: {
    copies: 1,
    hits: ({ replicas }) => replicas,
    async inflict(replicas, _random, stopped) {
      for (const replica of replicas) {
        if (stopped.aborted) return;
        await replica.end('SIGTERM');
        await replica.start();
      }
    },
  },
};
