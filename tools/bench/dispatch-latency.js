import { setTimeout as sleep } from 'node:timers/promises';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { createCards, createFlowProject, PAUSE_MS, timeDispatch } from './flow-project.js';
import { openGraphile } from './graphile.js';
import { SimulatedFleet } from './simulated-fleet.js';
import { median, percentile } from './statistics.js';

/** Both sides run this often unmeasured, as a server that has been up for a while has. */
const WARM_UP = 200;

export async function dispatchLatency(rig) {
  const client = await rig.up('--no-runner');
  const cards = client(CardServiceDefinition);
  await createFlowProject(rig, client, 'B');
  const fleet = new SimulatedFleet(rig, client);
  await fleet.growTo(1, { slots: 4 });
  const graphile = await openGraphile(rig);

  const [values, baselines] = [[], []];
  try {
    for (const card of await createCards(cards, ['B'], WARM_UP + (rig.quick ? 200 : 600))) {
      values.push(await timeDispatch(cards, fleet, card));
      await sleep(PAUSE_MS);
      baselines.push(await graphile.addToStart());
    }
  } finally {
    await graphile.close();
  }
  return {
    unit: 'ms',
    value: median(values.slice(WARM_UP)),
    of: 'from the start of a move call until a runner has the job, median',
    baseline: median(baselines.slice(WARM_UP)),
    against: "graphile-worker's add-to-start, median",
    p99: percentile(values.slice(WARM_UP), 99),
    baselineP99: percentile(baselines.slice(WARM_UP), 99),
  };
}
