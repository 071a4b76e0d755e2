import { admin, key, person, until } from '#testing';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.testbed.close());

/** A board whose Completed column merges, with a green card one step short of it. */
async function aboutToMerge() {
  const project = await board.project({ autoMerge: true });
  await board.editWorkflow(project, (workflow) => {
    workflow.autoMergeColumn = 'completed';
    workflow.columns.push({ slug: 'shipped', name: 'Shipped', flags: ['done'] });
  });
  const card = await board.add(project);
  await api.runCard({ card });
  await (await board.nextRound(card)).end({ commit: 'a1' });
  await board.pullRequest(card, 'a1');
  await board.shows(card, { column: 'finished' });
  return { project, card };
}

describe.each([
  ['a member', person('member')],
  ['a key', key()],
])('%s', (_, caller) => {
  it('cannot restore to the merge train what an approver took out of it', async () => {
    const { card } = await aboutToMerge();
    await api.moveCard({ card, column: 'completed' });
    await api.archiveCard({ card });
    await expect(board.as(caller).restoreCard({ card })).rejects.toThrow('only an approver');
    await api.restoreCard({ card });
    await until(() => board.changes.get(card).mergeCommit === 'a1');
  });

  it('cannot open the auto-merge column to all by clearing its done flag', async () => {
    const { project } = await aboutToMerge();
    const clear = ({ columns }) => (columns.find(({ slug }) => slug === 'completed').flags = []);
    await expect(board.editWorkflow(project, clear, { caller })).rejects.toThrow('Only an owner');
    await board.editWorkflow(project, clear, { caller: admin });
  });
});

it('lets no round shed the tags or dependencies of a card that is under way', async () => {
  const project = await board.project();
  const parent = await board.add(project, { tags: ['isolated'] });
  const [card, other] = [await board.add(project, { parent }), await board.add(project)];
  await api.runCard({ card });
  const { tools } = await board.nextRound(card);
  const update = (fields) => tools.updateCard({ card, fields, updateMask: Object.keys(fields) });
  await expect(update({ parent: '' })).rejects.toThrow('under way');
  await update({ dependencies: [other] });
  await expect(update({ dependencies: [] })).rejects.toThrow('under way');
});
