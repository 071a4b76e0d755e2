import { getMetadataArgsStorage } from 'typeorm';
import { key } from '#testing';
import { marksMigration } from '../src/cards/marks.migration.js';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.testbed.close());

it("learns from an older board's history what is a suggestion, and what was archived together", async () => {
  const project = await board.project();
  const suggestion = (await board.as(key()).createCard({ project, title: 'An idea' })).key;
  const epic = await board.add(project, { type: 'epic' });
  const [along, earlier] = [
    await board.add(project, { parent: epic }),
    await board.add(project, { parent: epic }),
  ];
  await api.archiveCard({ card: earlier });
  await board.testbed.query(`UPDATE board.history SET time = time - interval '1 hour'`);
  await api.archiveCard({ card: epic, withDescendants: true });
  await board.testbed.query(`SET search_path = board;
    UPDATE cards SET course = course - 'suggested' - 'archivedWith', waiting_reason = 'person', needs = NULL;
    ${marksMigration.sql}`);

  await board.shows(suggestion, { waiting: { reason: 'suggestion' }, needs: 'member' });
  await api.restoreCard({ card: epic });
  expect([(await board.get(along)).archived, (await board.get(earlier)).archived]).toEqual([
    false,
    true,
  ]);
});

const store = (card, assignments) =>
  board.testbed.query(`UPDATE board.cards SET ${assignments} WHERE key = $1`, [card]);

it('gives defaults to the fields that a stored message is too old to have', async () => {
  const card = await board.finished(await board.project());
  await api.mergeCard({ card });
  await store(
    card,
    `pull_request = pull_request - 'checks' - 'conflicts', spending = '{"tokens": 7}',
     receipts = '[{"pullRequest": 9, "mergeTime": "2030-01-02T03:04:05.000Z"}]'`,
  );

  const read = await board.get(card);
  expect(read.pullRequest).toMatchObject({ number: 1, conflict: false });
  expect(read.spending).toEqual({ tokens: 7, costUsd: 0, rounds: 0, roundsOfUnknownCost: 0 });
  expect(read.receipts).toMatchObject([
    { pullRequest: 9, mergeTime: new Date('2030-01-02T03:04:05Z'), checks: [], approvers: [] },
  ]);
  expect((await api.listCards({ project: read.project })).cards).toHaveLength(1);

  await board.pullRequest(card, 'a1', { state: 'merged' });
  await board.shows(card, { receipts: [{ pullRequest: 9 }, { approvers: ['admin'] }] });
});

it("stores no generated message in a plain jsonb column, only the board's own types", () => {
  const plain = getMetadataArgsStorage()
    .columns.filter(({ options }) => options.type === 'jsonb' && !options.transformer)
    .map(({ propertyName }) => propertyName);
  const own = 'assignee budgets event rollup workflow workflowEdit worktrees'.split(' ');
  expect(plain.sort()).toEqual(own);
});

it("reads and writes a card's state under the keys of release 0.1.0", async () => {
  const card = await board.add(await board.project());
  const kept = { stint: 4, visits: { finished: 'left' }, summoned: 'developer', held: 'lunch' };
  await store(card, `course = course || '${JSON.stringify(kept)}'`);
  await api.updateCard({ card, fields: { title: 'New' }, updateMask: ['title'] });
  expect((await board.get(card)).waiting.message).toContain('Parked by hand (lunch)');

  await api.parkCard({ card, reason: 'dinner' });
  const [{ course }] = await board.testbed.query('SELECT course FROM board.cards WHERE key = $1', [
    card,
  ]);
  expect(course).toMatchObject({ ...kept, held: 'dinner' });
});
