import { execa } from 'execa';
import { setTimeout as sleep } from 'node:timers/promises';
import { memoryOf, SETTLE_MS, total } from './memory.js';
import { median } from './statistics.js';

const GOAL_MB = 450;

/** `up` as a newcomer runs it: with a Postgres, a NATS and a runner of its own. */
export async function footprint(rig) {
  delete rig.env.YARDMASTER_DATABASE_URL;
  delete rig.env.YARDMASTER_NATS_URL;
  const seconds = [];
  let up;
  for (let count = 0; count < (rig.quick ? 2 : 6); count++) {
    await rig.down();
    const start = performance.now();
    up = await rig.launch();
    seconds.push((performance.now() - start) / 1000);
  }
  await sleep(2 * SETTLE_MS);

  const tmux = ['-S', `${rig.folder}/home/runner/tmux.sock`, 'display', '-p', '#{pid}'];
  const roots = [up.pid, Number((await execa('tmux', tmux)).stdout)];
  const listed = (await execa('ps', ['-eo', 'pid=,ppid=,comm='])).stdout.split('\n');
  const processes = listed.map((line) => line.trim().split(/ +/));
  const tree = (root) => [
    processes.find(([pid]) => pid === `${root}`),
    ...processes.filter(([, parent]) => parent === `${root}`).flatMap(([pid]) => tree(pid)),
  ];
  const all = await Promise.all(
    roots.flatMap(tree).map(async ([pid, , name]) => ({ name, ...(await memoryOf(pid)) })),
  );
  const share = (program) =>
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
    firstStartSeconds: seconds[0],
    secondStartSeconds: median(seconds.slice(1)),
  };
}
