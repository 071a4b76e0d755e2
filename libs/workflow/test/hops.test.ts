import { agent } from './card.js';
import * as the from './workflows.js';

const { approvedColumn, flags, flow, playbook, set, simple, subscribe, team } = the;

test.each([
  ['an express card', { express: true }, undefined, ['express to_do']],
  ['a pre-approved card', { preApproved: true }, undefined, ['express to_do']],
  ['a plain card', {}, undefined, []],
  ['a story', {}, { type: 'epic', column: 'in_progress' }, ['under to_do']],
  ['a task', { type: 'task' }, { column: 'in_progress' }, ['parent_pulls to_do']],
  ['a task', { type: 'task' }, { column: 'draft', express: true }, []],
  ['a task', { type: 'task' }, { column: 'in_progress', archived: true }, []],
])('%s (%j) in Backlog, under %j, hops: %j', (_, fields, parentFields, way) => {
  const board = flow();
  const parent = parentFields && board.add(parentFields);
  expect(board.add({ column: 'backlog', parent, ...fields }).way).toEqual(way);
});

test('Express does not enter a done column', () => {
  const board = flow({}, flags('in_review', 'express_skips'));
  expect(board.add({ column: 'in_review', express: true }).way).toEqual([]);
});

test.each([
  ['draft', []],
  ['breakdown', []],
  ['backlog', ['epic to_do', 'epic in_progress']],
])('an epic in %s that gets a child hops: %j', (column, way) => {
  const board = flow();
  const epic = board.add({ type: 'epic', column });
  expect(epic.way).toEqual([]);
  board.add({ parent: epic });
  expect(epic.way).toEqual(way);
});

describe('a hop waits', () => {
  const skippable = (...edits) =>
    flow({}, flags('to_do', 'express_skips'), playbook(2, { briefLimit: undefined }), ...edits);

  test("for the card's own round, and for its questions", () => {
    const card = skippable().add({ column: 'to_do' }).begin().ask().edit({ express: true });
    expect([card.way, card.end('ended').way]).toEqual([[], []]);
    expect(card.answer().way).toEqual(['express in_progress']);
  });

  test('for the round that filed the card, and not for the round after it', () => {
    const board = flow();
    const filer = board.add({ column: 'to_do' }).begin();
    const filed = board.add({ by: agent, filedBy: filer.live[0], express: true });
    expect(filed.reason).toBe('filer');
    expect(filer.finish().running).toEqual(['work developer']);
    expect(filed.way).toEqual(['express to_do']);
  });

  test('for a WIP place, and says so', () => {
    const board = skippable(set({ wip: { stories: 1 } }));
    const holder = board.add({ column: 'in_review' });
    const card = board.add({ column: 'to_do', express: true });
    expect([card.reason, card.running]).toEqual(['wip_stories', []]);
    holder.move('done');
    expect(card.way).toEqual(['express in_progress']);
  });
});

describe('Sendback', () => {
  const long = { description: 'x'.repeat(11_999), criteria: ['ab'], column: 'in_progress' };

  test('takes a card over the limit to the column before, and parks it the second time', () => {
    const card = flow().add(long);
    expect([card.way, card.running]).toEqual([['sendback to_do'], ['read analyst']]);
    expect([card.finish().column, card.parkedFor]).toEqual(['in_progress', 'loop']);
    expect(card.sentence).toMatch('brief limit of 12000');
  });

  test('spares a card at the limit, a shortened one and a split one', () => {
    const board = flow();
    expect(board.add({ ...long, criteria: ['a'] }).running).toEqual(['work developer']);
    expect(board.add(long).edit({ criteria: [] }).finish().running).toEqual(['work developer']);
    const split = board.add(long);
    board.add({ parent: split, type: 'task' });
    expect(split.finish().reason).toBe('children');
  });

  test('a limit on a playbook that would carry the card holds it where it is', () => {
    const card = simple({}, playbook(0, { briefLimit: 5 }))
      .add({ description: 'Too long' })
      .run();
    expect([card.reason, card.running]).toEqual(['brief_limit', []]);
    expect(card.edit({ description: 'Short' }).running).toEqual(['work developer']);
  });
});

describe('Approve', () => {
  const reviewer = subscribe('review', 'reviewer', 'in_review', 'done');
  const built = (board, fields?) =>
    board
      .add({ column: 'in_progress', preApproved: true, ...fields })
      .begin()
      .push()
      .finish();

  test('takes pre-approved work into the protected column, where it merges', () => {
    const card = built(flow({}, approvedColumn));
    expect(card.column).toBe('in_review');
    expect([card.checks('passed').way.at(-1), card.merging]).toEqual([
      'approve approved',
      card.tip,
    ]);
  });

  test.each([
    [
      'is only express',
      () => built(flow({}, approvedColumn), { preApproved: false, express: true }).checks('passed'),
    ],
    ['has a conflict', () => built(flow({}, approvedColumn)).checks('passed', { conflict: true })],
    ["has somebody else's commit", () => built(flow({}, approvedColumn)).foreignPush()],
    ['is still in review', () => built(flow({}, approvedColumn, reviewer)).checks('passed')],
    [
      'is held for a person',
      () =>
        built(flow({ humanReview: true }, approvedColumn, reviewer))
          .checks('passed')
          .finish(),
    ],
  ])('leaves a card that %s', (_, given) => {
    expect(given().column).toBe('in_review');
  });
});

describe('Close', () => {
  test.each([
    [true, 'done', 'done'],
    [true, 'draft', 'in_review'],
    [false, 'done', 'in_review'],
  ])('a parent (pre-approved: %s) with a child in %s ends in %s', (preApproved, column, end) => {
    const board = flow();
    const parent = board.add({ type: 'epic', column: 'in_review', preApproved });
    board.add({ parent, column });
    expect(parent.column).toBe(end);
  });

  test('leaves a parent with an open pull request', () => {
    const board = flow();
    const parent = board.add({ column: 'in_progress', preApproved: true }).build();
    board.add({ parent, column: 'done' });
    expect(parent.column).toBe('in_review');
  });

  test('gives way to the reviews where the move is not allowed', () => {
    const board = team();
    const parent = board.add({ type: 'epic', column: 'code_review', preApproved: true });
    board.add({ parent, type: 'epic', column: 'done' });
    expect(parent.finish().finish().column).toBe('ready_for_qa');
  });
});
