import { setTimeout as sleep } from 'node:timers/promises';
import { Havoc } from './havoc.js';
import { Errand, planCards } from './workload.js';

const CARDS_AT_ONCE = 16;
const REPORT_MS = 10_000;

/** Longer than any chain of faults, and shorter than the backstop that sends events again. */
const STALL_MS = 150_000;

/** How far the cards may run ahead of the faults, as a share of all. */
const LEAD = 0.1;

/** Runs the cards and the faults side by side. Returns the clients' and the faults' records. */
export async function play(rig, options) {
  const { seed, cards, say, signal } = options;
  const errands = planCards(seed, cards, rig.projects).map((plan) => new Errand(rig, plan));
  const havoc = new Havoc(rig, options);
  const open = new Set();
  let begun = 0;
  let over = false;
  let fail;
  const failed = new Promise((_, reject) => (fail = reject));
  signal?.throwIfAborted();
  signal?.addEventListener('abort', () => fail(signal.reason));

  async function feed() {
    const runs = [];
    for (const errand of errands) {
      while (open.size >= CARDS_AT_ONCE || begun / cards > havoc.progress + LEAD) {
        await sleep(100, undefined, { signal: rig.signal });
      }
      if (over) return;
      begun += 1;
      open.add(errand);
      runs.push(errand.run().then(() => open.delete(errand), fail));
    }
    await Promise.all(runs);
  }

  const watch = setInterval(() => {
    say(`${begun - open.size} of ${cards} cards, ${havoc.record.length} faults`);
    const [stalled] = [...open].filter(hasStalled);
    if (!stalled) return;
    const waits = [...open].map(describe).join('\n');
    fail(
      new Error(`The run has stalled at ${stalled.record.key}. These cards are open:\n${waits}`),
    );
  }, REPORT_MS);
  try {
    await Promise.race([failed, Promise.all([feed(), havoc.run(() => begun / cards, fail)])]);
  } finally {
    over = true;
    clearInterval(watch);
    await havoc.stop();
  }
  const { record: faults, impossible } = havoc;
  return { errands: errands.map(({ record }) => record), faults, impossible };
}

const describe = ({ card, plan }) =>
  card
    ? `${card.key} in ${card.column}, round ${card.round?.number} ${card.round?.phase}: ${card.waiting?.message}`
    : `${plan.title} has not been created.`;

const lastChanges = new WeakMap();

function hasStalled(errand) {
  const state = describe(errand);
  if (lastChanges.get(errand)?.state !== state) lastChanges.set(errand, { state, at: Date.now() });
  return Date.now() - lastChanges.get(errand).at > STALL_MS;
}
