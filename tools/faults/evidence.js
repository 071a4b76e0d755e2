import pLimit from 'p-limit';
import { allPages } from '#paging';
import { until } from '#testing';
import { readDisks, readProcesses } from './machine.evidence.js';
import { readRepository } from './repository.evidence.js';
import { LEASE_MS } from './rig/services.js';

const SETTLE_MS = 60_000;

/** One whose runner was killed just as it started waits a minute for another. */
const SPARE_HOLDER_MS = 70_000;

/** Gives clean-ups their time. What has not gone by then is for the checker to name. */
export async function settle(rig, { errands }) {
  const stopped = errands.filter(({ stops }) => stops > 0).map(({ key }) => key);
  const isQuiet = async () => {
    const { worktrees, attempts } = await readDisks(rig);
    if (attempts.length > 0 || worktrees.some(({ card }) => !stopped.includes(card))) return false;
    const { jobs } = await rig.api.overview.listQueue({});
    const { runners } = await rig.api.overview.listWork({});
    const { events } = await rig.api.setAside.listSetAsideEvents({});
    const idle = runners.every(({ jobs }) => jobs.length === 0);
    return idle && events.length === 0 && jobs.every(({ reason }) => reason === 'tag');
  };
  await until(isQuiet, SETTLE_MS).catch(() => undefined);
}

/** Their spare holders go with them, so any process that stays is left over. */
async function stopRunners(rig) {
  const running = rig.runners.filter(({ ready }) => ready);
  if (running.length === 0) return;
  await Promise.all(running.map((runner) => runner.end('SIGINT')));
  await until(async () => (await readProcesses(rig)).length === 0, SPARE_HOLDER_MS).catch(
    () => undefined,
  );
}

/** All that the checker reads, as plain data. */
export async function gather(rig, records) {
  const { runs, checks } = rig.register;
  const approvals = records.errands.flatMap(({ key, approvals }) =>
    approvals.map(({ commit }) => ({ card: key, commit })),
  );
  const judged = [...checks, ...approvals, ...runs.filter(({ kind }) => kind === 'review')];
  const members = [...rig.replicas, ...rig.runners];
  // First, since a card's reason for waiting depends on the runners that are there.
  const cards = await readCards(rig);
  await stopRunners(rig);
  return structuredClone({
    ...records,
    leaseMs: LEASE_MS,
    runs,
    checks,
    cards,
    setAside: (await rig.api.setAside.listSetAsideEvents({})).events,
    repositories: await Promise.all(rig.projects.map((each) => readRepository(each, judged))),
    ...(await readDisks(rig)),
    processes: await readProcesses(rig),
    crashes: members.flatMap(({ name, crashes }) => crashes.map((how) => ({ name, how }))),
  });
}

async function readCards({ api, projects }) {
  const keys = [];
  for (const { key: project } of projects) {
    const list = (page) => api.cards.listCards({ project, ...page });
    keys.push(...(await allPages('cards', list)).map(({ key }) => key));
  }
  return pLimit(8).map(keys, async (card) => ({
    ...(await api.cards.getCard({ card })),
    history: await allPages('entries', (page) => api.conversation.listHistory({ card, ...page })),
  }));
}
