import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { SearchServiceDefinition } from '#contracts/board/v1/search';
import { type Environment, until } from './environment.js';
import { createCards, createFlowProject, fillProject, STARTS_WORK } from './projects.js';
import { SimulatedFleet } from './simulated-fleet.js';
import { median, type Result } from './measurement.js';

const FULL = { cards: 100_000, queued: 10_000, runners: 1000 };
const WARM_UP = 200;

/** One installation is measured at a tenth of the size, grown, and measured again. */
export async function scale(bench: Environment): Promise<Result> {
  const client = await bench.up('--no-runner');
  const [cards, search] = [client(CardServiceDefinition), client(SearchServiceDefinition)];
  await createFlowProject(bench, client, 'B');
  await cards.createCard({ project: 'B', title: 'A common card', column: 'backlog' });
  await cards.createCard({ project: 'B', title: 'A rare card', column: 'backlog' });
  const fleet = new SimulatedFleet(bench, client);
  const samples = bench.quick ? 30 : 150;

  let queued = 0;
  async function growTo(share: number) {
    const unmatched = { column: STARTS_WORK, tags: ['nowhere'] };
    queued += (await createCards(cards, ['B'], FULL.queued * share - queued, unmatched)).length;
    await until(
      async () => (await bench.count(`dispatcher.job WHERE state = 'queued'`)) === queued,
    );
    await fillProject(bench.database, 'B', FULL.cards * share, ['backlog', 'draft']);
    await fleet.growTo(FULL.runners * share, { slots: 2 });
    await bench.database.query('VACUUM ANALYZE');
  }

  async function timed(call: () => Promise<unknown>) {
    const times = [];
    for (let count = 0; count < 2 * samples; count++) {
      const start = performance.now();
      await call();
      times.push(performance.now() - start);
    }
    return median(times.slice(samples));
  }

  async function measure() {
    const dispatches = [];
    for (const card of await createCards(cards, ['B'], WARM_UP + samples)) {
      dispatches.push(await fleet.timeDispatch(card));
    }
    return {
      dispatch: median(dispatches.slice(WARM_UP)),
      board: await timed(() => cards.getBoard({ project: 'B', pageSize: 50 })),
      rareSearch: await timed(() => search.searchCards({ query: 'rare' })),
      commonSearch: await timed(() => search.searchCards({ query: 'common' })),
    };
  }

  const size = bench.quick ? 0.1 : 1;
  await growTo(size / 10);
  const tenth = await measure();
  await growTo(size);
  const full = await measure();
  type Name = keyof typeof full;
  const names = Object.keys(full) as Name[];
  const growth = (name: Name) => full[name] / tenth[name];
  const worst = names.reduce((a, b) => (growth(b) > growth(a) ? b : a));
  const figures = (name: Name) =>
    `${full[name].toFixed(1)} ms against ${tenth[name].toFixed(1)} ms`;
  return {
    unit: 'ms',
    value: full[worst],
    of: `what grew most (${worst}) with ${FULL.cards * size} cards, ${queued} queued jobs and ${FULL.runners * size} runners, median`,
    baseline: tenth[worst],
    against: 'the same at a tenth of the size',
    ...Object.fromEntries(names.map((name) => [name, figures(name)])),
  };
}
