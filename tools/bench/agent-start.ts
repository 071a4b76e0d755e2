import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CardServiceDefinition, WorkServiceDefinition } from '#contracts/board/v1/card_service';
import { ensureProgram } from '#embedded';
import { type ClientFactory, type Environment, until } from './environment.js';
import { median, percentile, type Result, wallClock } from './measurement.js';

/** The agent's first instruction is to read the clock. */
export const AGENT = 'date +%s%N';
const WARM_UP = 5;

/** Cards are started one at a time, on a runner that is idle. */
const PAUSE_MS = 400;

const millisecondsOf = (printed: string) => Number(/\d{19}/.exec(printed)?.[0]) / 1e6;

/** Returns a function that runs a new card of the project B, and gives the time until its agent began. */
export function startTimer(client: ClientFactory) {
  const [cards, work] = [client(CardServiceDefinition), client(WorkServiceDefinition)];
  return async () => {
    const { key: card } = await cards.createCard({ project: 'B', title: 'Start' });
    await sleep(PAUSE_MS);
    const start = wallClock();
    await work.runCard({ card });
    // Asking sooner would take the processor from what is being measured.
    await sleep(PAUSE_MS);
    const summary = await until(async () => (await cards.getCard({ card })).round?.summary);
    if (!/^\d{19}$/.test(summary)) throw new Error(`The agent has failed: ${summary}`);
    return millisecondsOf(summary) - start;
  };
}

export async function agentStart(bench: Environment): Promise<Result> {
  const throughYardmaster = startTimer(await bench.up());
  const repository = await bench.createProject(AGENT);
  const floor = await bareStarts(bench.folder, repository);

  const values: number[] = [];
  const floors: number[] = [];
  try {
    for (let count = 0; count < WARM_UP + (bench.quick ? 15 : 60); count++) {
      values.push(await throughYardmaster());
      floors.push(await floor.measure(count));
    }
  } finally {
    floor.close();
  }
  return {
    unit: 'ms',
    value: median(values.slice(WARM_UP)),
    of: "from the start of the Run call to the agent's first instruction, median",
    baseline: median(floors.slice(WARM_UP)),
    against: 'fetch, worktree, tmux and sandbox, run bare',
    p99: percentile(values.slice(WARM_UP), 99),
  };
}

/**
 * The floor: one shell script does the steps that any product needs, and reads the clock at both
 * ends.
 */
async function bareStarts(folder: string, repository: string) {
  const [tmux, bwrap] = [await ensureProgram('tmux'), await ensureProgram('bwrap')];
  const env = { PATH: process.env.PATH, repository, tmux: tmux.path, bwrap: bwrap.path };
  const sh = (script: string, more?: NodeJS.ProcessEnv) =>
    execFileSync('sh', ['-ec', script], {
      cwd: folder,
      env: { ...env, ...more },
      encoding: 'utf8',
    });
  sh(`git clone -q --mirror "$repository" mirror; "$tmux" -S socket -f /dev/null new -d cat`);
  return {
    async measure(count: number) {
      const worktree = join(folder, `worktree-${count}`);
      const start = sh(
        `${AGENT}
         git -C mirror fetch -q
         git clone -q --shared mirror "$worktree"
         "$tmux" -S socket new -d -c "$worktree" "$bwrap" --unshare-all --share-net --ro-bind / / \\
           --proc /proc --dev /dev --bind "$worktree" "$worktree" sh -c '${AGENT} > started'`,
        { worktree },
      );
      await sleep(PAUSE_MS / 4);
      const started = await until(() => readFile(join(worktree, 'started'), 'utf8'));
      return millisecondsOf(started) - millisecondsOf(start);
    },
    close: () => sh('"$tmux" -S socket kill-server'),
  };
}
