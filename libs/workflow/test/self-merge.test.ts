import { afterMove, columnHere, columnOf, effectOfComment, warningsFor } from '#workflow';
import { approver, key, member } from './card.js';
import { approvedColumn, flow, reviewStep, simple, team } from './workflows.js';

const auto = { autoMerge: true };
const finished = (board) => board.add().run().build();

/** The agent has pushed half of its work when the card is moved on. */
const cutOff = (card, slug) =>
  card.begin().push().move(slug).end('stopped', card.rounds.at(-1)).checks('passed');

const removeColumn = (card, slug) =>
  card.board.change(card, () => {
    const { situation } = card;
    const to = columnOf(situation.workflow, slug);
    const state = afterMove(situation, {
      from: columnHere(situation),
      to,
      by: approver,
      cause: 'column_removed',
    });
    Object.assign(card, { state, column: slug });
  });

describe('unfinished work', () => {
  test.each([
    ['dragged to where cards merge', () => cutOff(simple(auto).add().run(), 'finished')],
    [
      'of a round that failed',
      () => simple(auto).add().run().begin().push().end('failed').move('finished').checks('passed'),
    ],
    [
      'of a round that needs a person',
      () =>
        simple(auto)
          .add()
          .run()
          .begin()
          .push()
          .failForGood('No.')
          .move('finished')
          .checks('passed'),
    ],
    [
      'on top of finished work',
      () => cutOff(finished(simple(auto)).move('in_progress'), 'finished'),
    ],
    ['on a feedback branch', () => cutOff(finished(simple(auto)).feedback(), 'finished')],
    [
      'that is pre-approved',
      () =>
        cutOff(
          flow({}, approvedColumn).add({ column: 'in_progress', preApproved: true }),
          'in_review',
        ),
    ],
    [
      'dragged to a column that merges',
      () =>
        cutOff(flow({}, approvedColumn).add({ column: 'in_progress' }), 'in_review').move(
          'approved',
        ),
    ],
    [
      'that every reviewer approves',
      () =>
        cutOff(team(auto).add({ column: 'todo' }), 'code_review')
          .finish()
          .finish()
          .finish()
          .finish()
          .move('done'),
    ],
  ])('%s says so, and merges only on a press of Merge', (_, when) => {
    const card = when();
    expect([card.reason, card.merging]).toEqual(['unfinished', undefined]);
    expect(card.sentence).toMatch(/^The work is unfinished, since round \d .* merge it as it is.$/);
    expect(warningsFor(card.situation, 'approver')).toEqual([
      expect.stringContaining('unfinished'),
    ]);
    expect(card.pressMerge().merging).toBe(card.tip);
  });

  test('is not finished off by a fix round', () => {
    const card = cutOff(simple(auto).add().run(), 'finished').checks('failed');
    expect([card.reason, card.running]).toEqual(['unfinished', []]);
  });

  test('is nothing to stack on', () => {
    const board = simple({ stacking: true });
    const lower = cutOff(board.add().run(), 'finished');
    expect(board.add({ dependencies: [lower], column: 'in_progress' }).reason).toBe('dependency');
  });

  test('merges by itself once a round has finished it, even with no further commit', () => {
    const card = cutOff(simple(auto).add().run(), 'finished')
      .move('in_progress')
      .finish()
      .checks('passed');
    expect(card.merging).toBe(card.tip);
  });
});

test('a card whose fix round hangs offers Stop, and is not accepted without a word', () => {
  const card = finished(simple()).checks('failed').begin();
  card.report(card.live[0], { silentSince: new Date(0) });
  expect([card.reason, card.actions]).toEqual(['silent', ['stop']]);
  expect(warningsFor(card.situation, 'member')).toEqual([expect.stringContaining('has not ended')]);
});

describe('a commit that no round pushed', () => {
  const reviewed = () =>
    flow({}, approvedColumn).add({ column: 'in_progress' }).build().foreignPush();

  test("waits for an approver's Merge or move, and removing a column is neither", () => {
    const card = finished(simple(auto)).foreignPush();
    expect([card.reason, card.merging]).toEqual(['outside_commit', undefined]);
    expect(card.pressMerge().merging).toBe(card.tip);
    expect(reviewed().move('approved').reason).toBe('merge');
    expect(removeColumn(reviewed(), 'approved').reason).toBe('outside_commit');
  });

  test("merges by itself if it is Yardmaster's own copy of the round's on a rewritten base", () => {
    const card = finished(simple(auto));
    expect(card.facts({ head: 'x', judgedCommit: 'x', remadeFrom: card.tip }).merging).toBe('x');
  });
});

describe('a rejected commit', () => {
  const returned = (board) => finished(board).move('in_progress', member).finish();

  test('that comes back unchanged does not merge by itself, and warns everybody else', () => {
    const card = returned(simple(auto));
    expect([card.column, card.reason, card.merging]).toEqual(['finished', 'rejected', undefined]);
    expect(warningsFor(card.situation, 'approver')).toEqual([
      'This very commit was rejected by member.',
    ]);
    expect(warningsFor(card.situation, 'member')).toEqual([]);
  });

  test('is forgotten with the next one', () => {
    const card = returned(simple(auto)).move('in_progress').build();
    expect([card.merging, warningsFor(card.situation, 'somebody')]).toEqual([card.tip, []]);
  });

  test('warns of a reviewer too', () => {
    const card = finished(simple({}, reviewStep)).reject().stop();
    expect(warningsFor(card.situation, 'approver')).toContain(
      'This very commit was rejected by reviewer.',
    );
  });
});

test.each([
  ['at work', () => simple().add().run().begin(), { agent: 'developer', message: /is at work/ }],
  ['queued', () => simple().add().run(), { agent: 'developer', message: /when its round starts/ }],
  ['not yet run', () => simple().add(), { action: 'run', message: /starts nothing/ }],
  ['stopped', () => simple().add().run().begin().stop(), { action: 'run', message: /is stopped/ }],
  ['finished', () => finished(simple()), { action: 'request_changes', message: /in Finished/ }],
  [
    'stopped in the train',
    () => finished(simple(auto)).stop(),
    { action: 'request_changes', message: /nothing/ },
  ],
  [
    'completed',
    () => finished(simple()).move('completed'),
    { action: 'feedback', message: /nothing/ },
  ],
  [
    'stopped, with a playbook that is not manual',
    () => flow().add({ column: 'to_do' }).stop(),
    { agent: 'analyst', message: /starts a round/ },
  ],
  [
    'parked',
    () => flow().add({ column: 'to_do' }).park(),
    { agent: 'analyst', action: 'run', message: /waits for/ },
  ],
])('a comment on a card that is %s does what it says', (_, when, { message, ...expected }) => {
  const card = when();
  const effect = effectOfComment(card.situation, member);
  expect(effect).toEqual({ ...expected, message: expect.stringMatching(message) });
  expect(card.comment().live.length > 0).toBe(!effect.action);
});

test('a comment on a parked card that no agent holds says that the card is parked', () => {
  const { situation } = simple().add({ column: 'to_do' }).park();
  expect(effectOfComment(situation, member).message).toMatch(/^The card is parked, so/);
});

test('a key is not told to request changes, which only a person can', () => {
  expect(effectOfComment(finished(simple()).situation, key).action).toBe('feedback');
});
