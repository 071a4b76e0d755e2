import { admin, key, person } from '#testing';
import { openBoard } from './board.js';

let board, api, project;
beforeAll(async () => {
  ({ api } = board = await openBoard());
  project = await board.project();
  // PB-1, on which other cards can depend.
  await board.add(project);
});
afterAll(() => board.testbed.close());

const EVERYBODY = ['approver', 'member', 'key', 'agent'];

it.each([
  ['title', 'New', 'Changed the title.', EVERYBODY],
  ['description', 'New', 'Changed the description.', EVERYBODY],
  ['criteria', ['New'], 'Changed the criteria.', EVERYBODY],
  ['type', 'bug', 'Set the type to bug.', EVERYBODY],
  ['priority', 'low', 'Set the priority to low.', EVERYBODY],
  ['assignee', { person: 'ada' }, 'Assigned the card to ada.', EVERYBODY],
  ['dependencies', ['pb-1'], 'Set the dependencies to PB-1.', EVERYBODY],
  ['tags', ['gpu', 'mac'], 'Set the tags to gpu, mac.', ['approver', 'member', 'key']],
  ['baseBranch', 'next', 'Set the base branch to next.', ['approver', 'member', 'key']],
  ['express', true, 'Set the mark express.', ['approver', 'member']],
  ['preApproved', true, 'Set the mark pre-approved.', ['approver']],
])('%s has the same writers on creation and on update', async (field, value, sentence, writers) => {
  const own = await board.add(project, { column: 'in_progress' });
  const { tools } = await board.nextRound(own);
  const callers = {
    approver: board.as(admin),
    member: board.as(person('member')),
    key: board.as(key()),
    agent: tools,
  };
  const fields = { [field]: value };
  for (const [name, caller] of Object.entries(callers)) {
    const card = (await tools.createCard({ project, title: 'Filed' })).key;
    const create = () => caller.createCard({ project, title: 'A card', ...fields });
    const update = () => caller.updateCard({ card, fields, updateMask: [field] });
    if (writers.includes(name)) {
      expect((await update())[field]).toEqual((await create())[field]);
      expect((await board.history(card)).at(-1).text).toBe(sentence);
    } else {
      await expect(create()).rejects.toMatchObject({ reason: 'CALLER' });
      await expect(update()).rejects.toMatchObject({ reason: 'CALLER' });
    }
  }
  await api.stopCard({ card: own });
});
