import { execa } from 'execa';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from './environment.js';
import { median, memoryOf, type Result, SETTLE_MS, total } from './measurement.js';

const GOAL_MB = 450;

/** Measures `up` as a newcomer runs it: with a Postgres, a NATS and a runner of its own. */
export async function footprint(bench: Environment): Promise<Result> {
  delete bench.env.YARDMASTER_DATABASE_URL;
  delete bench.env.YARDMASTER_NATS_URL;
  const seconds = [];
  let up: number | undefined;
  for (let count = 0; count < (bench.quick ? 2 : 6); count++) {
    await bench.down();
    const start = performance.now();
    up = await bench.launch();
    seconds.push((performance.now() - start) / 1000);
  }
  await sleep(2 * SETTLE_MS);

  const tmux = ['-S', `${bench.home}/runner/tmux.sock`, 'display', '-p', '#{pid}'];
  const roots = [`${up}`, (await execa('tmux', tmux)).stdout];
  const listed = (await execa('ps', ['-eo', 'pid=,ppid=,comm='])).stdout.split('\n');
  const processes = listed.map((line) => {
    const [pid = '', parent, name = ''] = line.trim().split(/ +/);
    return { pid, parent, name };
  });
  const tree = (root: string): typeof processes => [
    ...processes.filter(({ pid }) => pid === root),
    ...processes.filter(({ parent }) => parent === root).flatMap(({ pid }) => tree(pid)),
  ];
  const all = await Promise.all(
    roots.flatMap(tree).map(async ({ pid, name }) => ({ name, ...(await memoryOf(pid)) })),
  );
  const share = (program: string) =>
    total(
      all.filter(({ name }) => name.startsWith(program)),
      'pss',
    );
  return {
    unit: 'MB',
    value: total(all, 'pss'),
    of: 'proportional memory of every process of an idle `up`',
    baseline: GOAL_MB,
    against: 'the goal',
    postgres: share('postgres'),
    nats: share('nats'),
    firstStartSeconds: seconds[0] ?? NaN,
    secondStartSeconds: median(seconds.slice(1)),
  };
}
