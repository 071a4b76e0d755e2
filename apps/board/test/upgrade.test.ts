import { key } from '#testing';
import { marksMigration } from '../src/cards/marks.migration.js';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.yard.close());

it("learns from an older board's history what is a suggestion, and what was archived together", async () => {
  const project = await board.project();
  const suggestion = (await board.as(key()).createCard({ project, title: 'An idea' })).key;
  const epic = await board.add(project, { type: 'epic' });
  const [along, earlier] = [
    await board.add(project, { parent: epic }),
    await board.add(project, { parent: epic }),
  ];
  await api.archiveCard({ card: earlier });
  await board.yard.query(`UPDATE board.history SET time = time - interval '1 hour'`);
  await api.archiveCard({ card: epic, withDescendants: true });
  await board.yard.query(`SET search_path = board;
    UPDATE cards SET course = course - 'suggested' - 'archivedWith', waiting_reason = 'person', needs = NULL;
    ${marksMigration.sql}`);

  await board.shows(suggestion, { waiting: { reason: 'suggestion' }, needs: 'member' });
  await api.restoreCard({ card: epic });
  expect([(await board.get(along)).archived, (await board.get(earlier)).archived]).toEqual([
    false,
    true,
  ]);
});
