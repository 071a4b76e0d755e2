import { execa } from 'execa';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { CardServiceDefinition, WorkServiceDefinition } from '#contracts/board/v1/card_service';
import { memoryOf, SETTLE_MS, total } from './memory.js';
import { until } from './rig.js';

const SAMPLE_MS = 100;

export async function runnerMemory(rig) {
  const client = await rig.up();
  const [cards, work] = [client(CardServiceDefinition), client(WorkServiceDefinition)];
  const { processes } = await rig.cli('status');
  const pidOf = (name) => processes.find((each) => each.name === name).pid;
  const tmux = ['-S', `${rig.folder}/home/runner/tmux.sock`];
  const panes = () => execa('tmux', [...tmux, 'list-panes', '-aF', '#{pane_pid} #{pid}']);
  const [holder, tmuxServer] = (await until(panes)).stdout.split(' ');

  const bare = execa(process.execPath, ['-e', 'process.stdin.resume()']);
  await sleep(SETTLE_MS);
  const floor = await memoryOf(bare.pid);
  bare.stdin.end();
  await bare;
  const idle = await Promise.all([pidOf('runner'), holder, tmuxServer].map(memoryOf));

  // The warm holder takes the round, which prints in tenths and says when each is over.
  const tenth = rig.quick ? 2e7 : 1e8;
  const progress = `${rig.folder}/home/runner/projects/B/homes/B-1/work/tenths`;
  const flood = `for n in $(seq 10); do yes ${'x'.repeat(99)} | head -c ${tenth}; echo $n >>"$HOME/tenths"; done`;
  await rig.cli(
    'project',
    'create',
    'B',
    '--repo',
    await rig.repository(),
    '--agent-command',
    flood,
  );
  const { key: card } = await cards.createCard({ project: 'B', title: 'Print' });
  await work.runCard({ card });

  const watched = { runner: pidOf('runner'), holder, services: pidOf('fleet') };
  const peaks = { runner: [0, 0], holder: [0, 0], services: [0, 0] };
  while (!(await cards.getCard({ card })).round?.endTime) {
    const half = (await readFile(progress, 'utf8').catch(() => '')).includes('5') ? 1 : 0;
    for (const [name, pid] of Object.entries(watched)) {
      peaks[name][half] = Math.max(peaks[name][half], (await memoryOf(pid)).rss);
    }
    await sleep(SAMPLE_MS);
  }
  const printing = Object.entries(peaks).flatMap(([name, [first, second]]) => [
    [`${name}, peak RSS in the first half of ${tenth / 1e8} GB printed`, first],
    [`${name}, peak RSS in the second half`, second],
  ]);
  return {
    unit: 'MB',
    value: total(idle, 'pss'),
    of: 'an idle runner with its warm holder and tmux, PSS',
    baseline: 2 * floor.pss,
    against: 'two Node processes that do nothing',
    'idle, memory that is no file': total(idle, 'own'),
    'idle runner, RSS': idle[0].rss,
    'idle holder, RSS': idle[1].rss,
    ...Object.fromEntries(printing),
  };
}
