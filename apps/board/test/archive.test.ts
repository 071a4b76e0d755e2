import { NeedServiceDefinition } from '#contracts/board/v1/need';
import { admin, until } from '#testing';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.testbed.close());

const keysIn = async (project, more = {}) =>
  (await api.listCards({ project, ...more })).cards.map(({ key }) => key).sort();

describe('restoring an epic', () => {
  it('brings back exactly the cards that went with it, and it waits for them again', async () => {
    const project = await board.project();
    const epic = await board.add(project, { type: 'epic' });
    const story = await board.add(project, { parent: epic });
    const task = await board.add(project, { parent: story, type: 'task' });
    const dropped = await board.add(project, { parent: epic });
    await api.archiveCard({ card: dropped });
    await api.archiveCard({ card: epic, withDescendants: true });
    expect(await keysIn(project)).toEqual([]);

    expect(await api.restoreCard({ card: epic })).toMatchObject({
      column: 'in_progress',
      waiting: { reason: 'children' },
      rollup: { done: 0, total: 1 },
    });
    expect(await keysIn(project)).toEqual([epic, story, task]);
  });

  it('does not finish an epic that has no card left', async () => {
    const project = await board.project();
    const epic = await board.add(project, { type: 'epic' });
    const story = await board.add(project, { parent: epic });
    await api.archiveCard({ card: story });
    expect(await board.get(epic)).toMatchObject({
      column: 'in_progress',
      waiting: { reason: 'children_shelved' },
      needs: 'member',
      rounds: [],
    });
  });
});

it('tells the release service of a card that somebody archives, and of its return', async () => {
  const card = await board.finished(await board.project());
  await api.archiveCard({ card });
  await until(() => board.changes.get(card).archived);
  await board.pullRequest(card, 'a1', { state: 'closed' });
  await board.shows(card, { pullRequest: { state: 'closed' } });
  await api.restoreCard({ card });
  await until(() => !board.changes.get(card).archived);
  await board.pullRequest(card, 'a1');
  await board.shows(card, { column: 'finished', waiting: { reason: 'approval' } });
  expect((await board.history(card)).at(-1).text).toBe('Pull request #1 was reopened.');
});

it('finds a card by its number, on the board and in the archive', async () => {
  const project = await board.project();
  const first = await board.add(project);
  const second = await board.add(project, { title: 'Step 1' });
  expect(await keysIn(project, { query: '1' })).toEqual([first, second]);
  await api.archiveCard({ card: second });
  expect(await keysIn(project, { query: ' #2', archived: true })).toEqual([second]);
});

it('keeps a suggestion in Needs me until it is accepted, which a second click does not complete', async () => {
  const project = await board.project();
  const own = await board.add(project, { column: 'inbox' });
  const plan = await api.planGoal({ project, goal: 'A shop' });
  const { tools } = await board.nextRound(plan.key, 'planner');
  const { key: card, actions } = await tools.createCard({ project, title: 'A basket' });
  const needs = async () =>
    (
      await board.testbed.client(NeedServiceDefinition, admin).listNeeds({ onlyProject: project })
    ).needs.map(({ need }) => [need.card, need.reason]);
  expect([actions, await needs()]).toEqual([['accept_suggestion'], [[card, 'suggestion']]]);

  await api.acceptSuggestion({ card });
  expect(await api.acceptSuggestion({ card })).toMatchObject({ column: 'to_do', rounds: [] });
  expect(await needs()).toEqual([]);
  expect((await api.acceptSuggestion({ card: own })).column).toBe('to_do');
  await expect(api.acceptSuggestion({ card: plan.key })).rejects.toThrow('is no suggestion');
});
