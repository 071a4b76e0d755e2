import { agent, approver, key, member, startingKey } from './card.js';
import * as the from './workflows.js';

const { approvedColumn, flags, flow, reviewStep, set, shelf, simple, subscribe, team } = the;

const ACTORS = { approver, member, key, 'starting key': startingKey, round: agent };
const BOARDS = {
  simple,
  team,
  flow: () => flow({}, approvedColumn, shelf('done')),
  'simple with a review step': () => simple({}, reviewStep),
  'team with a shelf': () => team({}, shelf('done')),
  'flow that merges in Done': () => flow({ autoMerge: true }, set({ autoMergeColumn: 'done' })),
};

test.each([
  ['team', 'approver', 'backlog', 'code_review', 'move_not_allowed'],
  ['team', 'member', 'pm_uat', 'todo', undefined],
  ['team with a shelf', 'member', 'todo', 'later', undefined],
  ['simple', 'starting key', 'inbox', 'to_do', 'intake'],
  ['simple', 'round', 'inbox', 'to_do', 'intake'],
  ['simple', 'member', 'inbox', 'to_do', undefined],
  ['team', 'approver', 'todo', 'blocked', 'blocked'],
  ['flow', 'member', 'in_review', 'approved', 'protected'],
  ['flow', 'starting key', 'in_review', 'approved', 'protected'],
  ['flow', 'round', 'in_review', 'approved', 'protected'],
  ['flow', 'approver', 'in_review', 'approved', undefined],
  ['flow', 'starting key', 'in_review', 'done', 'done'],
  ['flow', 'round', 'in_review', 'done', 'done'],
  ['flow', 'member', 'in_review', 'done', undefined],
  ['flow that merges in Done', 'member', 'in_review', 'done', 'approver'],
  ['flow that merges in Done', 'approver', 'in_review', 'done', undefined],
  ['simple', 'key', 'to_do', 'in_progress', 'starts_work'],
  ['simple', 'key', 'to_do', 'finished', undefined],
  ['simple', 'starting key', 'to_do', 'in_progress', undefined],
  ['team', 'member', 'code_review', 'ready_for_qa', 'approver'],
  ['team', 'approver', 'code_review', 'ready_for_qa', undefined],
  ['team', 'member', 'ready_for_qa', 'in_qa', undefined],
  ['team', 'key', 'in_qa', 'pm_uat', 'approver'],
  ['simple with a review step', 'member', 'to_do', 'finished', 'approver'],
  ['team with a shelf', 'member', 'later', 'human_uat', 'approver'],
])('%s: a %s who moves a card from %s to %s is refused for: %s', (name, who, from, to, reason) => {
  const card = BOARDS[name]().add({ column: from });
  expect(card.refusalToMove(to, ACTORS[who])).toBe(reason);
  expect(card.column).toBe(reason ? from : to);
});

test.each([
  ['flow', 'member', 'approved', 'protected'],
  ['flow', 'starting key', 'done', 'done'],
  ['team', 'approver', 'released', 'released'],
  ['team', 'approver', 'done', 'review_chain'],
])('%s: a %s who creates a card in %s is refused for: %s', (name, who, column, reason) => {
  expect(BOARDS[name]().refusalToAdd({ by: ACTORS[who], column })).toBe(reason);
});

test('a refused move says where the card can go', () => {
  expect(() => team().add().move('done')).toThrow(
    'A card cannot move from Backlog to Done; it can move to Todo, Blocked.',
  );
});

test('a review that came along on a carry cannot be skipped either', () => {
  const card = simple({}, subscribe('review', 'reviewer', 'to_do', 'finished'))
    .add()
    .run()
    .build();
  expect([card.column, card.running]).toEqual(['in_progress', ['review reviewer']]);
  expect(card.refusalToMove('finished')).toBe('approver');
});

test('a review playbook may lead to done', () => {
  const board = flow({}, subscribe('review', 'reviewer', 'in_review', 'done'));
  expect(board.add({ column: 'in_review' }).finish().column).toBe('done');
});

describe('a dependency', () => {
  test.each([
    ['open', (card) => card, 'must be done first'],
    ['done but unmerged', (card) => card.build().move('done'), 'must be merged first'],
    ['archived', (card) => card.edit({ archived: true }), 'a person must bring that back'],
    ['deferred', (card) => card.move('later'), 'a person must bring that back'],
  ])('that is %s holds the move into the code column', (_, given, sentence) => {
    const board = BOARDS.flow();
    const card = board.add({ dependencies: [given(board.add({ column: 'in_progress' }))] });
    expect(() => card.move('in_progress')).toThrow(sentence);
  });

  test('is inherited, and frees the children when it has merged', () => {
    const board = flow();
    const first = board.add({ column: 'in_progress' }).build();
    const parent = board.add({ dependencies: [first] });
    const child = board.add({ parent, type: 'task', column: 'to_do' }).finish();
    expect(child.parkedFor).toBe('dependency');
    first.land();
    expect(child.running).toEqual(['work developer']);
  });

  test('withdraws a queued round, and lets a running one finish', () => {
    const board = simple();
    const dependencies = [board.add()];
    expect(board.add().run().edit({ dependencies }).running).toEqual([]);
    expect(board.add().run().begin().edit({ dependencies }).running).toEqual(['work developer']);
  });
});

test.each([
  ['an open task', { type: 'task' }, 'tasks'],
  ['a done task', { type: 'task', column: 'done' }, undefined],
  ['a deferred task', { type: 'task', column: 'later' }, undefined],
  ['an archived task', { type: 'task', archived: true }, undefined],
  ['an open chore', { type: 'chore' }, undefined],
])('a story with %s is refused past the code column for: %s', (_, child, reason) => {
  const board = BOARDS.flow();
  const story = board.add();
  board.add({ parent: story, ...child });
  expect(story.refusalToMove('in_review')).toBe(reason);
});

describe('a WIP limit of one', () => {
  const limits = set({ wip: { stories: 1, epics: 1 } });
  function full() {
    const board = flow({}, limits);
    return { board, holder: board.add({ column: 'in_review' }) };
  }

  test.each([
    ['story', member, false, 'wip_stories'],
    ['bug', member, false, 'wip_stories'],
    ['story', member, true, undefined],
    ['story', startingKey, true, 'wip_stories'],
    ['task', member, false, undefined],
    ['epic', member, false, undefined],
  ])('a %s moved in by %j, overriding: %s, is refused for: %s', (type, by, overrideWip, reason) => {
    const card = full().board.add({ type });
    expect(card.refusalToMove('in_progress', by, { overrideWip })).toBe(reason);
  });

  test('names who holds the place, and counts epics apart', () => {
    const { board } = full();
    expect(() => board.add().move('in_review')).toThrow('C-1 must move on');
    board.add({ type: 'epic', column: 'in_review' });
    expect(board.refusalToAdd({ type: 'epic', column: 'in_review' })).toBe('wip_epics');
  });

  test("refuses no move inside, and a child shares its story's place", () => {
    const { board, holder } = full();
    expect(board.add({ type: 'bug', parent: holder }).refusalToMove('in_review')).toBeUndefined();
    board.add({ column: 'in_review', overrideWip: true });
    expect(holder.refusalToMove('in_progress')).toBeUndefined();
  });

  test('is ignored on done and deferred columns', () => {
    const board = flow(
      {},
      limits,
      shelf('done'),
      flags('done', 'done', 'wip'),
      flags('later', 'deferred', 'wip'),
    );
    board.add({ column: 'in_review' });
    expect(['done', 'later'].map((column) => board.refusalToAdd({ column }))).toEqual([
      undefined,
      undefined,
    ]);
  });

  test('a queued round holds the place, and keeps it when a person squeezes in', () => {
    const board = team({}, limits, flags('in_progress', 'wip', 'code_written_here'));
    const [first, second] = [board.add().move('todo'), board.add().move('todo')];
    expect([first.running.length, second.reason]).toEqual([1, 'wip_stories']);
    board.add({ column: 'in_progress', overrideWip: true });
    expect(first.begin().column).toBe('in_progress');
  });
});

describe('the review chain', () => {
  const through = (card, ...slugs) => slugs.reduce((each, slug) => each.move(slug), card);
  const toQa = ['todo', 'in_progress', 'code_review', 'ready_for_qa', 'in_qa'];

  test('names what is missing, to an approver too', () => {
    const card = through(team().add(), ...toQa, 'human_uat');
    expect(() => card.move('done')).toThrow('To be done, this story must first pass PM UAT.');
  });

  test('asks less of a chore', () => {
    expect(through(team().add({ type: 'chore' }), ...toQa, 'human_uat', 'done').column).toBe(
      'done',
    );
  });

  test('a stage that ended in rejection must be earned again', () => {
    const card = through(team().add(), ...toQa, 'pm_uat', 'need_revision', ...toQa, 'human_uat');
    expect(card.refusalToMove('done', approver)).toBe('review_chain');
    expect(through(card, ...toQa, 'pm_uat', 'human_uat', 'done').column).toBe('done');
    expect(card.refusalToMove('released', approver)).toBe('released');
  });
});
