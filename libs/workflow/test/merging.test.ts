import { execFileSync } from 'node:child_process';
import { needsWorktree } from '#workflow';
import { key, member } from './card.js';
import * as the from './workflows.js';

const { approvedColumn, flags, flow, insert, playbook, reviewStep, simple, subscribe, team } = the;

const auto = { autoMerge: true };
const finished = (board, checks?) => board.add().run().build(checks);
const inReview = (settings?) => team(settings).add({ column: 'todo' }).build();
const accepted = () => inReview(auto).finish().finish().finish().finish().move('done');

describe('the merge train', () => {
  test.each([
    [{}, 'passed', 'approval'],
    [auto, 'passed', 'merge'],
    [auto, 'none', 'no_checks'],
    [{ ...auto, mergeUnchecked: true }, 'none', 'merge'],
  ])('with %j, finished work whose checks are %s waits for: %s', (settings, checks, reason) => {
    const card = finished(simple(settings), checks);
    expect([card.reason, card.merging]).toEqual([
      reason,
      reason === 'merge' ? card.tip : undefined,
    ]);
  });

  test('a card whose approval a rewrite has voided says so', () => {
    const notice = 'The branch main was rewritten.';
    expect(finished(simple()).facts({ notice }).sentence).toMatch(
      /^The branch main.* can merge it/,
    );
  });

  test('is not joined until the facts have caught up with the last push', () => {
    const card = finished(simple(auto)).checks('failed').begin().push().finish();
    expect([card.facts({ checks: 'passed' }).reason, card.merging]).toEqual(['forge', undefined]);
  });

  test.each([
    ['another commit', (card) => card.foreignPush()],
    ['Stop', (card) => card.stop().run()],
    ['parking', (card) => card.park().run()],
    ['feedback', (card) => card.feedback().build()],
  ])('a press of Merge is undone by %s', (_, when) => {
    expect(when(finished(simple()).pressMerge()).merging).toBeUndefined();
  });

  test('a clean update from the base keeps the approval', () => {
    const card = accepted();
    expect(card.facts({ head: 'updated', checks: 'pending' }).merging).toBe(card.tip);
  });

  test('Merge on a card that reviews have parked merges it, and starts no round', () => {
    const card = finished(simple({}, reviewStep)).reject().build().reject().build();
    card.reject();
    expect(card.parkedFor).toBe('loop');
    expect([card.pressMerge().merging, card.running]).toEqual([card.tip, []]);
  });

  test('needs dependencies, tasks and the review chain, and says so', () => {
    const board = simple();
    const waiting = finished(board).edit({ dependencies: [board.add()] });
    const story = finished(board);
    board.add({ parent: story, type: 'task' });
    expect([waiting.reason, story.reason]).toEqual(['dependency', 'tasks']);
    expect(() => story.pressMerge()).toThrow('only after its tasks');
    expect(() => inReview().stop().pressMerge()).toThrow('must first pass In QA and PM UAT');
  });

  test("gives the forge's reason when that refuses", () => {
    const problem = 'The base is protected; allow pushes to it.';
    expect(finished(simple(auto)).facts({ problem }).sentence).toBe(problem);
  });

  test('takes a card that its reviewer would otherwise complete unmerged', () => {
    const board = flow(auto, subscribe('review', 'reviewer', 'in_review', 'done'));
    const card = board.add({ column: 'in_progress' }).build().finish();
    expect([card.column, card.merging]).toEqual(['in_review', card.tip]);
  });

  test('does not take a card that is held for a person', () => {
    const board = flow(
      { ...auto, humanReview: true },
      subscribe('review', 'reviewer', 'in_review', 'done'),
    );
    expect(board.add({ column: 'in_progress' }).build().finish().merging).toBeUndefined();
  });

  test('does not take a card that has a review ahead of it', () => {
    const board = flow(auto, insert('done', 'qa'), subscribe('review', 'tester', 'qa', 'done'));
    expect(board.add({ column: 'in_progress' }).build().merging).toBeUndefined();
  });

  test('done merges only in the auto-merge column, which keeps the worktree until then', () => {
    const completed = finished(simple(auto)).move('completed');
    expect([completed.merging, needsWorktree(completed.situation)]).toEqual([undefined, false]);
    const card = accepted();
    expect(needsWorktree(card.situation)).toBe(true);
    expect(needsWorktree(card.land().situation)).toBe(false);
  });
});

describe('a new commit', () => {
  test('returns a card that is past the review column', () => {
    const card = accepted().foreignPush();
    expect([card.column, card.merging, card.running.length]).toEqual(['code_review', undefined, 2]);
  });

  test("voids an approver's move", () => {
    const card = flow({}, approvedColumn).add({ column: 'in_progress' }).build().move('approved');
    expect([card.foreignPush().column, card.merging]).toEqual(['in_review', undefined]);
  });

  test("voids this visit's verdicts", () => {
    const card = inReview().finish().foreignPush();
    expect(card.running).toEqual(['review security-agent', 'review system-architect']);
  });

  test.each([
    ['from outside', (card) => card.foreignPush(), 'outside_commit'],
    ['from a fix round', (card) => card.checks('passed', { conflict: true }).build(), 'merge'],
  ])('%s goes back to review steps that come before the review column', (_, when, reason) => {
    const card = when(finished(simple(auto, reviewStep)).finish());
    expect([card.merging, card.running]).toEqual([undefined, ['review reviewer']]);
    expect([card.finish().column, card.reason]).toEqual(['finished', reason]);
  });

  test('is not approved by a move backward', () => {
    const board = flow({}, insert('done', 'one'), insert('done', 'two'));
    const card = board.add({ column: 'in_progress' }).build().move('two').park().foreignPush();
    expect(card.move('one').column).toBe('in_review');
  });

  test('is no business of a reviewer who judged the plan', () => {
    const board = flow(auto, subscribe('review', 'critic', 'to_do', 'in_progress'));
    const card = board.add({ column: 'to_do' }).finish().finish().build().checks('failed').build();
    expect(card.merging).toBe(card.tip);
  });
});

describe('a verdict', () => {
  test('of rejection waits for the other reviewers, and keeps the branch', () => {
    const card = inReview().reject();
    expect(card.column).toBe('code_review');
    expect([card.finish().column, card.running]).toEqual([
      'need_revision',
      ['work backend-developer'],
    ]);
    expect(card.live[0].branch).toBe(card.rounds[0].branch);
  });

  test('of rejection goes to the code column where there is no revision, and starts manual work', () => {
    const card = finished(simple({}, reviewStep)).reject();
    expect([card.column, card.running]).toEqual(['in_progress', ['work developer']]);
  });

  test('of rejection is no approval, even if rejected work goes to where cards merge', () => {
    const board = simple(
      auto,
      reviewStep,
      flags('in_progress'),
      flags('finished', 'code_written_here'),
    );
    expect(finished(board).reject().merging).toBeUndefined();
  });

  test("is on the pull request's commit, whatever the reviewer did to its checkout", () => {
    const card = inReview();
    const { tip } = card;
    card.report(card.live[0], { commit: 'edited' }).finish().finish();
    expect([card.column, card.pullRequest.head]).toEqual(['code_review', tip]);
  });

  test('waits for a person, and no key, while human review is on', () => {
    const card = inReview({ humanReview: true }).finish().finish();
    expect([card.reason, card.refusalToMove('ready_for_qa', key)]).toEqual([
      'human_review',
      'human_review',
    ]);
    expect(card.refusalToMove('ready_for_qa', member)).toBeUndefined();
  });
});

describe('red work', () => {
  test.each([
    ['a failed check', { checks: 'failed' }],
    ['a conflict', { conflict: true }],
  ])('%s starts a fix by the last work agent, where the card stands', (_, facts) => {
    const card = flow()
      .add({ column: 'in_progress', assignee: { agent: 'analyst' } })
      .build();
    expect(card.facts(facts).live).toMatchObject([{ agent: 'analyst', cause: 'fix' }]);
    expect(card.column).toBe('in_review');
  });

  test("a person's card only shows it", () => {
    const card = finished(simple()).assign({ person: 'p1', name: 'Someone' }).checks('failed');
    expect([card.reason, card.running]).toEqual(['red', []]);
  });

  test('a card that will not go on by itself does not say that it will', () => {
    const card = finished(simple({}, playbook(0, { whenGreen: false })), 'pending');
    expect(card.sentence).toBe('Waiting for the checks, and then for an approver to merge it.');
  });
});

test('work that somebody else merges is done, or says which gate refuses', () => {
  expect(finished(simple()).move('to_do').land().column).toBe('completed');
  expect(inReview().move('backlog').land().sentence).toBe(
    'It has merged, but only a person moves a card out of Backlog.',
  );
});

describe('branches', () => {
  test.each([
    ['Add a Dark theme', 'card/c1-add-a-dark-theme'],
    ['修复登录 🎉', 'card/c1'],
    ['--force ../x.lock', 'card/c1-force-x-lock'],
    ['a@{b}~^:?*[\\ c.', 'card/c1-a-b-c'],
    ['Größe ändern', 'card/c1-groesse-aendern'],
    ['word '.repeat(100), `card/c1${'-word'.repeat(8)}`],
  ])('the title %j gives one that git takes', (title, branch) => {
    const card = simple().add({ title }).run();
    expect(card.state.branch).toBe(branch);
    execFileSync('git', ['check-ref-format', '--branch', card.state.branch]);
  });

  test('two cards with one title have one each', () => {
    const board = simple();
    expect(board.add().run().state.branch).not.toBe(board.add().run().state.branch);
  });

  test.each([
    ['feedback', (card) => card.feedback(), 'c1'],

    ['a merge', (card) => card.land().move('in_progress'), undefined],
  ])('after %s the work goes on under a new one', (_, when, startCommit) => {
    const { state, running } = when(finished(simple()));
    expect([state.branch, state.startCommit]).toEqual(['card/c1-add-a-thing-v2', startCommit]);
    expect(running).toEqual(['work developer']);
  });

  test('the closed pull request of an archived card meets no dependency, and is reopened', () => {
    const board = simple();
    const card = finished(board)
      .move('completed')
      .edit({ archived: true })
      .facts({ state: 'closed' });
    expect(board.add({ dependencies: [card], column: 'in_progress' }).reason).toBe('dependency');
    expect(card.edit({ archived: false }).move('in_progress').state.branch).toBe(
      'card/c1-add-a-thing',
    );
  });

  test('a merged card takes no feedback while it is done', () => {
    expect(() => finished(simple()).land().feedback()).toThrow('move it back out of Completed');
  });
});
