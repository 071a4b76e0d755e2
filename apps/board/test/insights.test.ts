import { InsightServiceDefinition } from '#contracts/board/v1/insight';
import { Column } from '#contracts/board/v1/workflow';
import { person } from '#testing';
import { cycleTimeOf } from '../src/insights/cycle-time.js';
import { mergeCostOf } from '../src/insights/merge-cost.js';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.testbed.close());

const HOUR = 3600;
const TODAY = new Date().setUTCHours(0, 0, 0, 0);
/** Day 0 is the first of a week that ends today, in UTC. */
const time = (day, hour = 0) => new Date(TODAY + ((day - 6) * 24 + hour) * HOUR * 1000);

/** Lets the board do something now, and dates it back. */
async function at(day, hour, action) {
  const result = await action();
  for (const [table, column] of [
    ['history', 'time'],
    ['cards', 'closed_at'],
  ]) {
    const sql = `UPDATE board.${table} SET ${column} = $1 WHERE ${column} >= $2`;
    await board.testbed.query(sql, [time(day, hour), time(6)]);
  }
  return result;
}
const move = (day, hour, card, column) => at(day, hour, () => api.moveCard({ card, column }));
const archive = (day, hour, card) => at(day, hour, () => api.archiveCard({ card }));
const restore = (day, hour, card) => at(day, hour, () => api.restoreCard({ card }));

const insights = (project, more = {}, caller = person('viewer')) =>
  board.testbed.client(InsightServiceDefinition, caller).getInsights({ project, days: 7, ...more });
const bandsOf = ({ flow }) => flow.columns.map(({ column, daily }) => [column.name, daily]);

async function projectWith(...columns) {
  const project = await board.project();
  await board.editWorkflow(project, (workflow) =>
    workflow.columns.splice(4, 0, ...columns.map((column) => Column.create(column))),
  );
  return project;
}

const remove = (project, slug, successor) =>
  board.editWorkflow(
    project,
    (workflow) => (workflow.columns = workflow.columns.filter((each) => each.slug !== slug)),
    { successors: { [slug]: successor } },
  );

it('follows reopened, archived and restored cards through renamed and removed columns', async () => {
  const project = await projectWith({ name: 'Testing', slug: 'testing' });
  const add = (day) => at(day, 0, () => board.add(project));
  const [reopened, , old] = [await add(-1), await add(-1), await add(-1)];
  const [restored, rehoused] = [await add(0), await add(0)];
  await move(-1, 23, old, 'completed');
  await archive(2, 0, old);

  await move(1, 0, reopened, 'in_progress');
  await move(1, 6, reopened, 'testing');
  await move(2, 0, reopened, 'completed');
  await move(3, 0, reopened, 'in_progress');
  await move(3, 12, reopened, 'completed');
  await archive(4, 0, reopened);

  await archive(1, 0, restored);
  await restore(3, 0, restored);
  await move(4, 0, restored, 'in_progress');
  await archive(4, 2, restored);
  await restore(5, 0, restored);
  await move(5, 2, restored, 'completed');

  await move(2, 20, rehoused, 'testing');
  await at(4, 0, () => remove(project, 'testing', 'in_progress'));
  await board.editWorkflow(project, ({ columns }) => (columns[1].name = 'Next'));

  const week = await insights(project);
  expect(bandsOf(week)).toEqual([
    ['Next', [4, 2, 1, 2, 1, 1, 1]],
    ['In progress', [0, 0, 0, 0, 1, 1, 1]],
    ['testing', [0, 1, 1, 1, 0, 0, 0]],
  ]);
  expect(week.flow.done).toEqual([0, 0, 1, 1, 1, 2, 2]);
  expect(week.cycleTime).toMatchObject({
    total: { cards: 2, medianSeconds: 20 * HOUR, p85Seconds: 36 * HOUR },
    daily: [0, 0, 0, 1, 0, 1, 0].map((cards) => ({ cards })),
    columns: [
      { column: { slug: 'in_progress' }, workingSeconds: 0, waitingSeconds: 11 * HOUR },
      { column: { slug: 'testing', removed: true }, waitingSeconds: 9 * HOUR },
    ],
    slowest: [{ card: reopened }, { card: restored, seconds: 4 * HOUR }],
  });

  // In Tokyo, 20:00 UTC is on the next day.
  const tokyo = await insights(project, { timeZone: 'Asia/Tokyo' });
  const second = tokyo.dates.indexOf(week.dates[2]);
  expect(bandsOf(tokyo)[2][1].slice(second, second + 2)).toEqual([0, 1]);

  expect(bandsOf(await insights(project, { days: 1 }))).toEqual([
    ['Next', [1]],
    ['In progress', [1]],
  ]);
});

it('keeps a card done when its done column goes, and leaves out deferred time', async () => {
  const project = await projectWith(
    { name: 'Later', slug: 'later', flags: ['deferred'] },
    { name: 'Shipped', slug: 'shipped', flags: ['done'] },
  );
  const card = await at(0, 0, () => board.add(project, { column: 'in_progress' }));
  await move(0, 3, card, 'later');
  await move(2, 22, card, 'in_progress');
  await move(3, 0, card, 'shipped');
  await at(5, 0, () => remove(project, 'shipped', 'completed'));

  const week = await insights(project);
  expect(bandsOf(week)).toEqual([['In progress', [0, 0, 1, 0, 0, 0, 0]]]);
  expect(week.flow.done).toEqual([0, 0, 0, 1, 1, 1, 1]);
  expect(week.cycleTime.daily[3]).toMatchObject({ cards: 1, medianSeconds: 5 * HOUR });
});

it('counts a parked card where it stood, and tells an outsider nothing', async () => {
  const project = await board.project({ preset: 'team' });
  const card = await at(-1, 0, () => board.add(project, { column: 'human_uat' }));
  await move(-1, 1, card, 'blocked');
  expect(bandsOf(await insights(project, { days: 2 }))).toEqual([['Human UAT', [1, 1]]]);
  await expect(insights(project, {}, person('owner', 'OTHER'))).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
});

it('tells work from waiting, and unknown cost from none', async () => {
  const project = await board.project();
  const commit = 'a'.repeat(40);
  async function merge(day, usage) {
    const card = await at(day, 0, () => board.add(project, { column: 'in_progress' }));
    await at(day, 4, async () => (await board.nextRound(card)).end({ commit, usage }));
    await at(day, 10, async () => {
      await board.pullRequest(card, commit, { state: 'merged' });
      await board.shows(card, { column: 'completed' });
    });
    const sql = 'UPDATE board.rounds SET started_at = $2, ended_at = $3 WHERE card = $1';
    await board.testbed.query(sql, [card, time(day, 1), time(day, 4)]);
  }
  await merge(1, { costUsd: 1.5 });
  await merge(1, { costUsd: 0 });
  await merge(2, { inputTokens: 10 });

  const { cost, cycleTime } = await insights(project);
  expect(cost.total).toEqual({ cards: 3, cardsOfUnknownCost: 1, meanUsd: 0.75 });
  expect(cost.daily[2]).toEqual({ cards: 1, cardsOfUnknownCost: 1, meanUsd: undefined });
  expect(cycleTime.columns[0]).toMatchObject({
    workingSeconds: 3 * HOUR,
    waitingSeconds: 7 * HOUR,
  });
});

describe('a period from the 100th second', () => {
  const period = { start: new Date(100_000), days: [{ start: new Date(100_000) }] };
  const line = (what, second) => ({ what, time: second * 1000 });
  const span = (start, end, more = {}) => ({ start: start * 1000, end: end * 1000, ...more });

  it('counts rounds side by side once, and no wait for an answer as work', () => {
    const columns = [{ slug: 'build', flags: ['code_written_here'] }];
    const card = {
      stays: [span(100, 200, { column: 'build' }), span(200, Infinity)],
      rounds: [span(100, 130), span(150, 170), span(155, 160), span(165, 180)],
      entries: [line('question', 110), line('answer', 125)],
    };
    expect(cycleTimeOf({ columns }, period, [card]).columns).toMatchObject([
      { workingSeconds: 45, waitingSeconds: 55 },
    ]);
  });

  it('charges a card that merges again with what it cost since', () => {
    const card = {
      entries: [50, 150, 170].map((second) => line('pull_request.merged', second)),
      rounds: [
        span(10, 20, { costUsd: null }),
        span(60, 70, { costUsd: 2 }),
        span(160, 165, { costUsd: 1 }),
        span(180, 190, { costUsd: 8 }),
      ],
    };
    expect(mergeCostOf(period, [card]).total).toEqual({
      cards: 1,
      cardsOfUnknownCost: 0,
      meanUsd: 3,
    });
  });
});
