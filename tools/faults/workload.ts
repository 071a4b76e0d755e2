import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster/cluster.js';
import { FaultInjector } from './fault-injector.js';
import { scriptCards, SimulatedUser } from './simulated-user.js';

const CARDS_AT_ONCE = 16;
const REPORT_MS = 10_000;

/** This is longer than any chain of faults, and shorter than the backstop that sends events again. */
const STALL_MS = 150_000;

/** How far the cards may run ahead of the faults, as a share of all. */
const LEAD = 0.1;

export interface WorkloadOptions {
  seed: number;
  cards: number;
  faults: number;
  log: (text: string) => void;
  signal?: AbortSignal;
}

export type Records = Awaited<ReturnType<typeof runWorkload>>;

/** Runs the cards and the faults side by side. Returns the users' and the faults' records. */
export async function runWorkload(cluster: Cluster, options: WorkloadOptions) {
  const { seed, cards, log, signal } = options;
  const users = scriptCards(seed, cards, cluster.projects).map(
    (script) => new SimulatedUser(cluster, script),
  );
  const injector = new FaultInjector(cluster, seed, options.faults, log);
  const open = new Set<SimulatedUser>();
  let begun = 0;
  let over = false;
  let fail: (error: unknown) => void = () => undefined;
  const failed = new Promise((_, reject) => (fail = reject));
  signal?.throwIfAborted();
  signal?.addEventListener('abort', () => fail(signal.reason));

  async function feed() {
    const runs = [];
    for (const user of users) {
      while (open.size >= CARDS_AT_ONCE || begun / cards > injector.progress + LEAD) {
        await sleep(100, undefined, { signal: cluster.signal });
      }
      if (over) return;
      begun += 1;
      open.add(user);
      runs.push(user.run().then(() => open.delete(user), fail));
    }
    await Promise.all(runs);
  }

  const watch = setInterval(() => {
    log(`${begun - open.size} of ${cards} cards, ${injector.record.length} faults`);
    // The run itself keeps an agent at work through a fault, and a rolling restart can take minutes.
    const held = cluster.monitor.atWork.map(({ card }) => card);
    const [stalled] = [...open].filter((user) => {
      if (held.includes(user.record.key)) user.restartClock();
      return user.unchangedForMs() > STALL_MS;
    });
    if (!stalled) return;
    const waits = [...open].map((user) => user.describe()).join('\n');
    fail(
      new Error(`The run has stalled at ${stalled.record.key}. These cards are open:\n${waits}`),
    );
  }, REPORT_MS);
  try {
    await Promise.race([failed, Promise.all([feed(), injector.run(() => begun / cards, fail)])]);
  } finally {
    over = true;
    clearInterval(watch);
    await injector.stop();
  }
  const { record: faults, leftOut } = injector;
  return { users: users.map(({ record }) => record), faults, leftOut };
}
