import { setTimeout as sleep } from 'node:timers/promises';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import type { Environment } from './environment.js';
import { openGraphile } from './graphile.js';
import { createCards, createFlowProject } from './projects.js';
import { PAUSE_MS, SimulatedFleet } from './simulated-fleet.js';
import { median, percentile, type Result } from './measurement.js';

/** Both sides first run this often unmeasured, so that they are as warm as a long-running server. */
const WARM_UP = 200;

export async function dispatchLatency(bench: Environment): Promise<Result> {
  const client = await bench.up('--no-runner');
  const cards = client(CardServiceDefinition);
  await createFlowProject(bench, client, 'B');
  const fleet = new SimulatedFleet(bench, client);
  await fleet.growTo(1, { slots: 4 });
  const graphile = await openGraphile(bench);

  const values: number[] = [];
  const baselines: number[] = [];
  try {
    for (const card of await createCards(cards, ['B'], WARM_UP + (bench.quick ? 200 : 600))) {
      values.push(await fleet.timeDispatch(card));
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
