import { initialColumn, codeColumn, queueOrder, tagsOfRound } from '#workflow';
import { agent, key, member, startingKey } from './card.js';
import * as the from './workflows.js';

const { column, flags, flow, preset, shelf, simple, subscribe, team } = the;
const person = { person: 'p1', name: 'Someone' };

test.each([
  ['simple', 'to_do', 'inbox', 'in_progress'],
  ['flow', 'draft', 'backlog', 'in_progress'],
  ['team', 'backlog', 'backlog', 'in_progress'],
])(
  "in %s a person's card is created in %s and a key's in %s; code is written in %s",
  (name, ...slugs) => {
    const workflow = preset(name);
    const found = [
      initialColumn(workflow, true),
      initialColumn(workflow, false),
      codeColumn(workflow),
    ];
    expect(found.map(({ slug }) => slug)).toEqual(slugs);
  },
);

describe('arriving in a column', () => {
  test('work rounds take turns, then reviewers run side by side on the green commit', () => {
    const others = [
      ['work', 'writer'],
      ['review', 'one'],
      ['review', 'two'],
    ];
    const edits = others.map(([kind, name]) => subscribe(kind, name, 'in_progress', 'in_review'));
    const card = flow({}, ...edits).add({ column: 'in_progress' });
    expect(card.running).toEqual(['work developer']);
    expect(card.build().running).toEqual(['work writer']);
    expect(card.build('pending').running).toEqual([]);
    expect(card.checks('passed').live.map(({ commit }) => commit)).toEqual([card.tip, card.tip]);
    expect(card.finish().column).toBe('in_progress');
    expect(card.finish().column).toBe('in_review');
  });

  test.each([
    ['nobody', null, ['work backend-developer']],
    ['a listed agent', { agent: 'ui-designer' }, ['work ui-designer']],
    ['another agent', { agent: 'qa-agent' }, ['work qa-agent']],
    ['a person', person, []],
  ])('a card created with %s as its assignee gets one round at most', (_, assignee, running) => {
    const card = team().add({ column: 'todo', assignee });
    expect([card.running, card.rounds.length]).toEqual([running, running.length]);
    expect(card.assignee).toEqual(assignee ?? { agent: 'backend-developer' });
  });

  test('the carry stops nothing, and any other move does', () => {
    const card = team().add({ column: 'todo' }).begin();
    expect([card.column, card.rounds.map(({ phase }) => phase)]).toEqual([
      'in_progress',
      ['running'],
    ]);
    expect(card.move('backlog').rounds.map(({ phase }) => phase)).toEqual(['stopped']);
  });

  test('a card dropped into the working column runs even a manual playbook', () => {
    expect(simple().add().move('in_progress', member).running).toEqual(['work developer']);
  });

  test('an outcome stands while a gate refuses the move, which is made when it clears', () => {
    const board = flow();
    const first = board.add();
    const card = board.add({ column: 'to_do', dependencies: [first] }).finish();
    expect([card.column, card.running]).toEqual(['to_do', []]);
    first.move('done');
    expect(card.rounds.map(({ kind }) => kind)).toEqual(['read', 'work']);
  });

  test('a card created in the code column waits for its dependency, assigned or not', () => {
    const board = flow();
    const card = board.add({ column: 'in_progress', dependencies: [board.add()] });
    expect([card.assign('developer').reason, card.rounds]).toEqual(['dependency', []]);
  });

  test.each([
    ['story', 'in_progress', ['work backend-developer']],
    ['epic', 'code_review', ['review system-architect', 'review security-agent']],
  ])('a %s waits for its children in the code column, and then is in %s', (type, end, running) => {
    const board = team();
    const parent = board.add({ type });
    const child = board.add({ parent });
    expect([parent.move('todo').column, parent.reason]).toEqual(['in_progress', 'children']);
    board.add({ parent }).edit({ column: 'done' });
    child.edit({ archived: true });
    expect([parent.column, parent.running]).toEqual([end, running]);
  });
});

describe('a comment', () => {
  const stoppedIn = (board, slug) => board.add({ column: slug }).stop();

  test.each([
    ['a stopped card', () => stoppedIn(flow(), 'in_progress'), member, ['work developer']],
    ['a stopped card, by a key', () => stoppedIn(flow(), 'in_progress'), key, []],
    ['a stopped card, by an agent', () => stoppedIn(flow(), 'in_progress'), agent, []],
    ["a person's column", () => flow().add({ column: 'in_progress' }).build(), member, []],
    ['a manual playbook', () => simple().add(), member, []],
    ['the intake', () => team().add(), member, []],
    ['a deferred card', () => flow({}, shelf('done')).add({ column: 'later' }), member, []],
    ['a done card', () => flow().add({ column: 'done' }), member, []],
    [
      'an approved card',
      () => team({ humanReview: true }).add({ column: 'pm_uat' }).finish(),
      key,
      ['review product-manager'],
    ],
  ])('on %s starts what it should', (_, given, by, running) => {
    expect(given().comment(by).running).toEqual(running);
  });

  test('that the running agent hears makes no later round', () => {
    const card = flow().add({ column: 'in_progress' }).begin().comment().hear().finish();
    expect([card.column, card.rounds.length]).toEqual(['in_review', 1]);
  });

  test('that it could not hear makes one more round in place, however many came', () => {
    const card = simple().add().run().begin().comment().comment(key).finish();
    expect([card.column, card.live.map(({ cause }) => cause)]).toEqual([
      'in_progress',
      ['message'],
    ]);
    expect([card.finish().column, card.rounds.length]).toEqual(['finished', 2]);
  });

  test('that a fix round could not hear does not strand the work', () => {
    const card = flow().add({ column: 'in_progress' }).build('failed').begin().comment().build();
    expect(card.running).toEqual(['work developer']);
    expect(card.finish().checks('passed').actions).toContain('merge');
  });

  test('or an assignment to itself by the running agent makes no second round', () => {
    const card = flow().add({ column: 'in_progress' }).begin();
    expect(card.comment(agent).assign('developer', agent).finish().rounds).toHaveLength(1);
  });
});

describe('assigning an agent', () => {
  test("stops the previous assignee's round", () => {
    const card = team().add({ column: 'todo' }).begin().assign('ui-designer');
    expect([card.rounds[0].phase, card.running]).toEqual(['stopped', ['work ui-designer']]);
  });

  test('has it only read where there are only reviews', () => {
    const card = team({ humanReview: true }).add({ column: 'pm_uat' }).finish();
    expect(card.assign('ui-designer').running).toEqual(['read ui-designer']);
  });

  test("starts nothing in a person's column, or for a manual playbook", () => {
    expect(flow().add().assign('developer').rounds).toEqual([]);
    expect(simple().add().assign('developer').rounds).toEqual([]);
  });
});

describe('Stop', () => {
  test.each([
    ['Run', (card) => card.run(), 1],
    ["a starting key's Run", (card) => card.run(startingKey), 1],
    ["a person's move", (card) => card.move('to_do', member), 1],
    ["a key's move", (card) => card.move('to_do', startingKey), 0],
  ])('holds until: %s', (_, when, rounds) => {
    const card = flow().add({ column: 'in_progress' }).stop();
    expect([card.reason, card.running]).toEqual(['stopped', []]);
    expect(when(card).running).toHaveLength(rounds);
  });

  test('is refused where nothing could start, as Run is', () => {
    expect(() => flow().add().stop()).toThrow('C-1 is neither queued nor running.');
    expect(() => flow().add().run()).toThrow('move it to Breakdown, To Do or In Progress.');
  });
});

test('a job needs the tags of the project, the ancestors, the card and both columns', () => {
  const tagged = [column('to_do', { tags: ['linux'] }), column('in_progress', { tags: ['gpu'] })];
  const board = simple({ tags: ['eu'] }, ...tagged);
  const card = board.add({ parent: board.add({ tags: ['ios'] }), tags: ['ios', 'big'] }).run();
  const tags = tagsOfRound(card.situation, card.live[0]);
  expect(tags.map(({ name, source }) => `${name}: ${source}`)).toEqual([
    'eu: the project',
    'ios: C-1',
    'big: the card',
    'linux: the column To Do',
    'gpu: the column In progress',
  ]);
});

test('a fix needs the tags of the column in which it runs, too', () => {
  const board = flow(
    {},
    column('in_progress', { tags: ['gpu'] }),
    column('in_review', { tags: ['mac'] }),
  );
  const card = board.add({ column: 'in_progress' }).build('failed');
  expect(tagsOfRound(card.situation, card.live[0]).map(({ name }) => name)).toEqual(['gpu', 'mac']);
});

test('the queue goes by priority, then the column furthest right, then rank', () => {
  const orders = [
    { priority: 'urgent', column: 'todo', rank: 'z' },
    { priority: 'normal', column: 'human_uat', rank: 'z' },
    { priority: 'normal', column: 'todo', rank: 'a' },
    { priority: 'normal', column: 'todo', rank: 'b' },
    { priority: 'low', column: 'human_uat', rank: 'a' },
  ].map((card) => queueOrder(preset('team'), card));
  expect(orders.toReversed().sort()).toEqual(orders);
});

test('a column that becomes deferred stops its rounds at once', () => {
  const board = flow();
  const card = board.add({ column: 'breakdown' }).begin();
  board.configure(preset('flow', flags('breakdown', 'deferred')));
  expect([card.running, card.reason]).toEqual([[], 'deferred']);
});

test('a rollup counts leaves, but not those that are archived or deferred', () => {
  const board = flow({}, shelf('done'));
  const epic = board.add({ type: 'epic' });
  const story = board.add({ parent: epic });
  for (const column of ['done', 'draft', 'later']) board.add({ parent: story, column });
  board.add({ parent: epic, archived: true });
  board.add({ parent: epic });
  expect(epic.rollup).toEqual({ done: 1, total: 3 });
});
