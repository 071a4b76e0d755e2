import pLimit from 'p-limit';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { openGraphile } from './graphile.js';
import { type Environment, until } from './environment.js';
import type { Result } from './measurement.js';
import { createCards, createFlowProject, STARTS_WORK } from './projects.js';
import { SimulatedFleet } from './simulated-fleet.js';

const PROJECTS = ['A', 'B', 'C', 'D'];
const CALLS_AT_ONCE = 16;
const WARM_UP = 500;

export async function throughput(bench: Environment): Promise<Result> {
  const client = await bench.up('--no-runner');
  const cards = client(CardServiceDefinition);
  for (const key of PROJECTS) await createFlowProject(bench, client, key);
  await new SimulatedFleet(bench, client).growTo(8, { slots: 8 });

  let total = 0;
  /**
   * A round counts once the board has finished it, and review, the last service to get its event,
   * has recorded it.
   */
  async function cardsPerSecond(count: number) {
    const keys = await createCards(cards, PROJECTS, count);
    total += count;
    const start = performance.now();
    await pLimit(CALLS_AT_ONCE).map(keys, (card) => cards.moveCard({ card, column: STARTS_WORK }));
    await until(
      async () => (await bench.count(`review.rounds WHERE phase = 'finished'`)) === total,
    );
    return (count * 1000) / (performance.now() - start);
  }

  const count = bench.quick ? 1000 : 3000;
  await cardsPerSecond(WARM_UP);
  const value = await cardsPerSecond(count);
  const graphile = await openGraphile(bench);
  try {
    await graphile.jobsPerSecond(WARM_UP);
    return {
      unit: 'a second',
      value,
      of: 'cards from move to finished round',
      baseline: await graphile.jobsPerSecond(count),
      against: "graphile-worker's jobs, with its default settings",
    };
  } finally {
    await graphile.close();
  }
}
