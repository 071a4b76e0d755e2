import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import type { Environment } from './environment.js';
import { median, percentile, type Result } from './measurement.js';
import { fillProject } from './projects.js';

const [FEW, MANY] = [100, 100_000];

export async function moveCost(bench: Environment): Promise<Result> {
  const cards = (await bench.up('--no-runner'))(CardServiceDefinition);
  await bench.cli('project', 'create', 'B', '--repo', await bench.repository());
  for (let count = 0; count < FEW; count++)
    await cards.createCard({ project: 'B', title: 'Move me' });

  /** Takes each of the first cards to the Inbox and back. */
  async function moves(passes: number) {
    const samples = [];
    for (let count = 0; count < passes * 2 * FEW; count++) {
      const column = Math.floor(count / FEW) % 2 === 0 ? 'inbox' : 'to_do';
      const start = performance.now();
      await cards.moveCard({ card: `B-${(count % FEW) + 1}`, column });
      samples.push(performance.now() - start);
    }
    return samples;
  }

  const passes = bench.quick ? 1 : 5;
  // Warm up first. Otherwise the baseline would include the time that the JIT compiler takes.
  await moves(5);
  const few = await moves(passes);
  await fillProject(bench.database, 'B', MANY, ['inbox', 'to_do']);
  const many = await moves(passes);
  return {
    unit: 'ms',
    value: median(many),
    of: 'a move through the gateway in a project of 100,000 cards, median',
    baseline: median(few),
    against: 'the same with 100 cards',
    p99: percentile(many, 99),
  };
}
