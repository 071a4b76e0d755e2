import { admin, key, person, until } from '#testing';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.testbed.close());

const column = (workflow, slug) => workflow.columns.find((each) => each.slug === slug);
const without = (slug) => (workflow) =>
  workflow.columns.splice(workflow.columns.indexOf(column(workflow, slug)), 1);
const applyFile = (project, yaml, caller = admin) =>
  board.as(caller).applyWorkflow({ project, proposal: { yaml } });

it('refuses a wrong file whole, with its line, and keeps the old workflow', async () => {
  const project = await board.project();
  const before = await api.getWorkflow({ project });
  const yaml = before.yaml
    .replace('name: To Do', 'name: Next')
    .replace('to: finished', 'to: finishd');
  const line = yaml.split('\n').findIndex((each) => each.includes('finishd')) + 1;
  await expect(applyFile(project, yaml)).rejects.toThrow(
    `Line ${line}: There is no column "finishd"`,
  );
  expect(await api.getWorkflow({ project })).toEqual(before);
});

it("applies one's own file again and again, but not over somebody else's change", async () => {
  const project = await board.project();
  const { yaml, version, workflow } = await api.getWorkflow({ project });
  await applyFile(project, yaml.replace('To Do', 'Next'));
  await applyFile(project, yaml.replace('To Do', 'Soon'));
  await expect(applyFile(project, yaml, person('owner'))).rejects.toMatchObject({
    reason: 'STALE_VERSION',
  });
  await expect(api.applyWorkflow({ project, proposal: { workflow }, version })).rejects.toThrow(
    'has changed',
  );
  await applyFile(await board.project(), yaml);
});

it('lets a key set done and deferred, and no other flag', async () => {
  const project = await board.project({ preset: 'flow' });
  const add = (flag) => (workflow) =>
    workflow.columns.push({ slug: flag, name: flag, flags: [flag] });
  await board.editWorkflow(project, add('deferred'), { caller: key() });
  const byOwnerKey = board.editWorkflow(project, add('protected'), {
    caller: key({ role: 'owner' }),
  });
  await expect(byOwnerKey).rejects.toMatchObject({ code: 'PERMISSION_DENIED' });

  const card = await board.add(project, { column: 'deferred' });
  const { columns } = await api.getBoard({ project });
  expect(columns.map(({ slug }) => slug)).not.toContain('deferred');
  await board.shows(card, { waiting: { reason: 'deferred' } });
});

it('shows in a dry run what a change would do, then does that at once to every card', async () => {
  const project = await board.project({ preset: 'flow' });
  const cards = await Promise.all(
    Array.from({ length: 210 }, () => board.add(project, { express: true })),
  );
  const { workflow } = await api.getWorkflow({ project });
  column(workflow, 'draft').flags.push('express_skips');

  const { effects } = await api.checkWorkflow({ project, proposal: { workflow } });
  expect(effects.filter(({ card }) => card === cards[0]).map(({ message }) => message)).toEqual([
    'Moves from Draft to Breakdown by the Express hop.',
    'Starts a read round by planner.',
  ]);
  await board.shows(cards[0], { column: 'draft' });

  await api.applyWorkflow({ project, proposal: { workflow } });
  await until(async () => (await api.getBoard({ project })).queuedRounds === cards.length);
});

it('asks where the cards of a removed column go, and takes them through the gates', async () => {
  const project = await board.project({ preset: 'team' });
  const [card, archived] = [
    await board.add(project, { column: 'human_uat' }),
    await board.add(project, { column: 'human_uat' }),
  ];
  await api.archiveCard({ card: archived });
  const remove = (successors) => board.editWorkflow(project, without('human_uat'), { successors });
  await expect(remove({})).rejects.toThrow('no column "human_uat"');
  await expect(remove({ human_uat: 'done' })).rejects.toThrow(
    `${card} cannot go to Done: To be done`,
  );

  await api.moveCard({ card, column: 'backlog' });
  const { workflow } = await remove({ human_uat: 'done' });
  expect(workflow.playbooks.find(({ from }) => from === 'pm_uat').to).toBe('done');
  await board.shows(archived, { column: 'backlog', archived: true });
});

it('moves a family out of a removed column', async () => {
  const project = await board.project({ preset: 'flow' });
  const parent = await board.add(project);
  const child = await board.add(project, { parent });
  await expect(board.editWorkflow(project, without('draft'))).rejects.toThrow(
    'Draft holds 2 cards',
  );
  await board.editWorkflow(project, without('draft'), { successors: { draft: 'backlog' } });
  await board.shows(parent, { column: 'backlog', children: [{ key: child, column: 'backlog' }] });
});

it('keeps a round running through a rename, and gives its job new tags', async () => {
  const project = await board.project();
  const card = await board.add(project, { column: 'in_progress' });
  await board.nextRound(card);
  await board.editWorkflow(project, (workflow) =>
    Object.assign(column(workflow, 'in_progress'), { name: 'Doing', tags: ['mac'] }),
  );
  await until(() => board.jobsOf(card)[0].tags[0]?.source === 'the column Doing');
  await board.shows(card, { rounds: [{ phase: 'running' }] });
});

it.each(['\\0', '\\ud800'])('refuses a file with the escape %s in a sentence', async (escape) => {
  const project = await board.project();
  const { yaml } = await api.getWorkflow({ project });
  const proposal = { yaml: yaml.replace('name: To Do', `name: "To ${escape} Do"`) };
  await expect(api.applyWorkflow({ project, proposal })).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
  });
});

it('moves a removed column of more than one batch in its order, with true counts and history', async () => {
  const project = await board.project({ preset: 'flow' });
  await board.add(project);
  await board.add(project, { column: 'backlog' });
  await board.testbed.query(
    `INSERT INTO board.cards SELECT copy.* FROM board.cards first, generate_series(3, 1101) n,
       jsonb_populate_record(first, jsonb_build_object('key', $1 || '-' || n, 'number', n,
         'rank', first.rank || lpad(n::text, 4, '0') || 'V')) copy
      WHERE first.project = $1 AND first.number = 1`,
    [project],
  );
  await board.editWorkflow(project, without('draft'), { successors: { draft: 'backlog' } });

  const backlog = async () => column(await api.getBoard({ project, pageSize: 3 }), 'backlog');
  const { cardCount, cards } = await backlog();
  expect(cardCount).toBe(1101);
  expect(cards.map(({ key }) => key)).toEqual([2, 1, 3].map((number) => `${project}-${number}`));
  expect(await board.history(`${project}-1100`)).toMatchObject([
    { kind: 'moved', move: { from: 'draft', to: 'backlog', cause: 'column_removed' } },
  ]);
  await api.archiveCard({ card: `${project}-1` });
  expect((await backlog()).cardCount).toBe(1100);
});

it('lists every merge and completion first in a dry run, with those that follow from them', async () => {
  const project = await board.project({ autoMerge: true });
  const inTrain = await board.finished(project);
  const lower = await board.add(project);
  const upper = await board.finished(project);
  await api.updateCard({
    card: upper,
    fields: { dependencies: [lower] },
    updateMask: ['dependencies'],
  });
  const { workflow } = await api.getWorkflow({ project });
  column(workflow, 'to_do').flags.push('done');
  workflow.newCards = undefined;

  const { effects } = await api.checkWorkflow({ project, proposal: { workflow } });
  expect(effects.map(({ card, kind }) => `${card} ${kind}`)).toEqual([
    `${upper} merge`,
    `${lower} completion`,
  ]);
  expect((await board.get(inTrain)).waiting.reason).toBe('merge');
});

it('keeps the code column where it was when a column is put before review, from any source', async () => {
  const project = await board.project({ preset: 'flow' });
  const { yaml } = await api.getWorkflow({ project });
  const flagged = ({ workflow }) =>
    workflow.columns
      .filter(({ flags }) => flags.includes('code_written_here'))
      .map(({ slug }) => slug);
  const file = yaml.replace('  - name: In Review', '  - name: Docs\n$&');
  const asKey = key({ role: 'member' });
  expect(flagged(await applyFile(project, file, asKey))).toEqual(['in_progress']);
  expect(flagged(await applyFile(project, file, asKey))).toEqual(['in_progress']);
  const moved = await board.editWorkflow(project, (workflow) =>
    column(workflow, 'docs').flags.push('code_written_here'),
  );
  expect(flagged(moved)).toEqual(['docs']);
});

it('refuses a new tag on a column in which no round runs, and keeps one that was there', async () => {
  const project = await board.project({ preset: 'flow' });
  const tag = (slug) =>
    board.editWorkflow(project, (workflow) => column(workflow, slug).tags.push('mac'));
  await expect(tag('backlog')).rejects.toThrow('No round runs in Backlog');
  await tag('in_review');
  await tag('breakdown');
  const { yaml } = await board.editWorkflow(project, ({ playbooks }) => playbooks.shift());
  expect(column((await applyFile(project, yaml)).workflow, 'breakdown').tags).toEqual(['mac']);
});
