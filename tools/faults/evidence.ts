import { readdir, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { allPages } from '#paging';
import { until } from '#testing';
import type { Cluster } from './cluster/cluster.js';
import { LEASE_MS } from './cluster/replica.js';
import { readRepository } from './repository-evidence.js';
import type { Records } from './workload.js';

const SETTLE_MS = 60_000;

/** A spare holder waits a minute for another runner if its own was killed just as it started. */
const SPARE_HOLDER_MS = 70_000;

export type Evidence = Awaited<ReturnType<typeof gather>>;

/** Waits a while for the clean-ups to finish. The checker reports whatever is still there afterwards. */
export async function settle(cluster: Cluster, { users }: Records) {
  const stopped = users.filter(({ stops }) => stops > 0).map(({ key }) => key);
  const isQuiet = async () => {
    const { worktrees, attempts } = await readDisks(cluster);
    if (attempts.length > 0 || worktrees.some(({ card }) => !stopped.includes(card))) return false;
    const { jobs } = await cluster.api.overview.listQueue({});
    const { runners } = await cluster.api.overview.listWork({});
    const { events } = await cluster.api.deadLetters.listSetAsideEvents({});
    const idle = runners.every(({ jobs }) => jobs.length === 0);
    return idle && events.length === 0 && jobs.every(({ reason }) => reason === 'tag');
  };
  await until(isQuiet, SETTLE_MS).catch(() => undefined);
}

/** A runner that stops ends its spare holder, so any process that stays is left over. */
async function stopRunners(cluster: Cluster) {
  const running = cluster.runners.filter(({ ready }) => ready);
  if (running.length === 0) return;
  await Promise.all(running.map((runner) => runner.end('SIGINT')));
  await until(async () => (await readProcesses(cluster)).length === 0, SPARE_HOLDER_MS).catch(
    () => undefined,
  );
}

/** Collects all that the checker reads, as plain data. */
export async function gather(cluster: Cluster, records: Records) {
  const { runs, checks } = cluster.monitor;
  const approvals = records.users.flatMap(({ key, approvals }) =>
    approvals.map(({ commit }) => ({ card: key, commit })),
  );
  const judged = [...checks, ...approvals, ...runs.filter(({ kind }) => kind === 'review')];
  const managed = [...cluster.replicas, ...cluster.runners];
  // The cards are read first, because a card's reason for waiting depends on the runners that are there.
  const cards = await readCards(cluster);
  await stopRunners(cluster);
  return structuredClone({
    ...records,
    leaseMs: LEASE_MS,
    runs,
    checks,
    cards,
    deadLetters: (await cluster.api.deadLetters.listSetAsideEvents({})).events,
    repositories: await Promise.all(cluster.projects.map((each) => readRepository(each, judged))),
    ...(await readDisks(cluster)),
    processes: await readProcesses(cluster),
    crashes: managed.flatMap(({ name, crashes }) => crashes.map((how) => ({ name, how }))),
  });
}

async function readCards({ api, projects }: Cluster) {
  const keys = [];
  for (const { key: project } of projects) {
    const list = (page: object) => api.cards.listCards({ project, ...page });
    keys.push(...(await allPages('cards', list)).map(({ key }) => key));
  }
  return pLimit(8).map(keys, async (card) => ({
    ...(await api.cards.getCard({ card })),
    history: await allPages('entries', (page) => api.conversation.listHistory({ card, ...page })),
  }));
}

const namesIn = (folder: string) => readdir(folder).catch((): string[] => []);

/** Lists what is on the runners' disks. */
async function readDisks({ runners, projects }: Cluster) {
  const worktrees = [];
  const attempts = [];
  for (const { name: runner, home } of runners) {
    for (const id of await namesIn(join(home, 'runner/attempts'))) attempts.push({ runner, id });
    for (const { key } of projects) {
      const folder = join(home, 'runner/projects', key, 'worktrees');
      for (const card of await namesIn(folder)) {
        if (card.endsWith('.json')) continue;
        const files = await namesIn(join(folder, card, 'cards', card));
        worktrees.push({ runner, card, files: files.map((name) => `cards/${card}/${name}`) });
      }
    }
  }
  return { worktrees, attempts };
}

/** Lists the processes that work in a runner's folder. */
async function readProcesses({ folder }: Cluster) {
  const found = [];
  for (const pid of (await namesIn('/proc')).filter(Number)) {
    const cwd = await readlink(`/proc/${pid}/cwd`).catch(() => '');
    if (!cwd.startsWith(join(folder, 'runners'))) continue;
    const command = await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '');
    if (command) found.push({ pid, cwd, command: command.replaceAll('\0', ' ').slice(0, 200) });
  }
  return found;
}
