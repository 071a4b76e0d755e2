import { execa } from 'execa';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { CardServiceDefinition, WorkServiceDefinition } from '#contracts/board/v1/card_service';
import { type Environment, until } from './environment.js';
import { memoryOf, type Result, SETTLE_MS, total } from './measurement.js';

const SAMPLE_MS = 100;

export async function runnerMemory(bench: Environment): Promise<Result> {
  const client = await bench.up();
  const [cards, work] = [client(CardServiceDefinition), client(WorkServiceDefinition)];
  const { processes } = await bench.cli<{ processes: { name: string; pid: number }[] }>('status');
  const pidOf = (name: string) => processes.find((each) => each.name === name)?.pid;
  const tmux = ['-S', `${bench.home}/runner/tmux.sock`];
  const panes = () => execa('tmux', [...tmux, 'list-panes', '-aF', '#{pane_pid} #{pid}']);
  const [holder, tmuxServer] = (await until(panes)).stdout.split(' ');

  const bare = execa(process.execPath, ['-e', 'process.stdin.resume()']);
  await sleep(SETTLE_MS);
  const floor = await memoryOf(bare.pid);
  bare.stdin.end();
  await bare;
  const idle = await Promise.all([
    memoryOf(pidOf('runner')),
    memoryOf(holder),
    memoryOf(tmuxServer),
  ]);

  // The warm holder takes the round, which prints its output in ten parts and notes the end of each.
  const tenth = bench.quick ? 2e7 : 1e8;
  const progress = `${bench.home}/runner/projects/B/homes/B-1/work/tenths`;
  const flood = `for n in $(seq 10); do yes ${'x'.repeat(99)} | head -c ${tenth}; echo $n >>"$HOME/tenths"; done`;
  await bench.createProject(flood);
  const { key: card } = await cards.createCard({ project: 'B', title: 'Print' });
  await work.runCard({ card });

  const watched = Object.entries({ runner: pidOf('runner'), holder, services: pidOf('fleet') }).map(
    ([name, pid]) => ({ name, pid, first: 0, second: 0 }),
  );
  while (!(await cards.getCard({ card })).round?.endTime) {
    const done = await readFile(progress, 'utf8').catch(() => '');
    const half = done.includes('5') ? 'second' : 'first';
    for (const peak of watched) peak[half] = Math.max(peak[half], (await memoryOf(peak.pid)).rss);
    await sleep(SAMPLE_MS);
  }
  const printing = watched.flatMap(({ name, first, second }): [string, number][] => [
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
