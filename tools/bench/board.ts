import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { watchFor, withPage } from './browser.js';
import type { Environment } from './environment.js';
import { median, percentile, type Result, total, wallClock } from './measurement.js';
import { fillProject } from './projects.js';

const [FEW, MANY] = [20, 10_000];
const COLUMNS = ['inbox', 'to_do', 'in_progress', 'finished', 'completed'];
const TITLE = 'Let people pay an invoice in parts, and show what is left';

/** The pause between two moves, so that the page is idle when each begins. */
const PAUSE_MS = 500;

/** Starts Yardmaster with projects of these sizes, each spread evenly over its five columns. */
async function upWith(bench: Environment, sizes: Record<string, number>) {
  const cards = (await bench.up('--no-runner'))(CardServiceDefinition);
  for (const [project, size] of Object.entries(sizes)) {
    await bench.cli('project', 'create', project, '--repo', await bench.repository(project));
    await cards.createCard({ project, title: TITLE, column: COLUMNS[0] });
    await fillProject(bench.database, project, size, COLUMNS);
  }
  return cards;
}

export async function boardDraw(bench: Environment): Promise<Result> {
  await upWith(bench, { FEW, MANY });
  return withPage(bench, async (page) => {
    await page.addInitScript(watchFor, `[data-column="${COLUMNS.at(-1)}"] [data-card]`);
    const samples = { FEW: [] as number[], MANY: [] as number[] };
    // The two boards take turns, so that a slow moment of the machine affects both. Turn 0 fills the cache.
    for (let turn = 0; turn <= (bench.quick ? 3 : 15); turn++) {
      for (const [project, times] of Object.entries(samples)) {
        await page.goto('about:blank');
        await page.goto(`/projects/${project}`, { waitUntil: 'commit' });
        const time = await page.evaluate(
          async () => (await globalThis.painted) - performance.timeOrigin,
        );
        if (turn > 0) times.push(time);
      }
    }
    return {
      unit: 'ms',
      value: median(samples.MANY),
      of: 'from opening the address of a board of 10,000 cards to the frame that shows them, median',
      baseline: median(samples.FEW),
      against: `the same with ${FEW} cards`,
      slowest: Math.max(...samples.MANY),
    };
  });
}

export async function liveMove(bench: Environment): Promise<Result> {
  const cards = await upWith(bench, { MANY });
  return withPage(bench, async (page) => {
    await page.goto('/projects/MANY');
    await page.locator('[data-card="MANY-1"]').waitFor();
    const { columns } = await cards.getBoard({ project: 'MANY', pageSize: 2 });
    const shown: number[] = [];
    const answered: number[] = [];
    // One card goes to and fro between the tops of the first two columns.
    for (let count = 1; count <= (bench.quick ? 10 : 100); count++) {
      const { slug: column, cards: top } =
        columns[count % 2] ?? assert.fail('A column is missing.');
      await page.evaluate(watchFor, `[data-column="${column}"] [data-card="MANY-1"]`);
      await setTimeout(PAUSE_MS);
      const start = wallClock();
      await cards.moveCard({ card: 'MANY-1', column, before: top[1]?.key });
      answered.push(wallClock() - start);
      shown.push((await page.evaluate(() => globalThis.painted)) - start);
    }
    return {
      unit: 'ms',
      value: median(shown),
      of: "from sending a move to the frame that shows it in another person's browser, among 10,000 cards, median",
      baseline: median(answered),
      against: 'until the mover has the answer',
      p95: percentile(shown, 95),
    };
  });
}

export async function firstLoad(bench: Environment): Promise<Result> {
  await upWith(bench, { FEW });
  return withPage(bench, async (page) => {
    await page.goto('about:blank');
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Network.clearBrowserCache');
    await page.goto('/projects/FEW');
    await page.locator('[data-card="FEW-1"]').waitFor();
    // What is fetched just after the first frame counts too.
    await setTimeout(2000);
    const scripts = await page.evaluate(() =>
      (performance.getEntriesByType('resource') as PerformanceResourceTiming[])
        .filter(({ name }) => name.endsWith('.js'))
        .map(({ encodedBodySize, decodedBodySize }) => ({ encodedBodySize, decodedBodySize })),
    );
    return {
      unit: 'KB',
      value: total(scripts, 'encodedBodySize') / 1000,
      of: 'of script fetched for a board with an empty cache, as sent',
      baseline: total(scripts, 'decodedBodySize') / 1000,
      against: 'the same, uncompressed',
      files: scripts.length,
    };
  });
}
