import { CARD_TYPES, playbooksIn } from '#workflow';
import { agent, member } from './card.js';
import { flow, preset, simple, team } from './workflows.js';

describe('simple', () => {
  test('a card runs on Run, moves on when green, and completes when it has merged', () => {
    const card = simple().add();
    expect([card.column, card.sentence]).toEqual(['to_do', 'Waiting for a person to press Run.']);
    expect([card.run().column, card.running]).toEqual(['to_do', ['work developer']]);
    expect(card.begin().column).toBe('in_progress');
    expect([card.build('pending').column, card.reason]).toEqual(['in_progress', 'checks']);
    expect(card.checks('passed').sentence).toMatch('an approver can merge it');
    expect(card.actions).toEqual(expect.arrayContaining(['merge', 'accept', 'feedback']));
    expect(card.pressMerge().merging).toBe(card.tip);
    expect(card.land().way).toEqual(['carry in_progress', 'playbook finished', 'merge completed']);
  });

  test('a card with no commits is green, and a person accepts it', () => {
    const card = simple().add().run().finish();
    expect([card.column, card.actions[0]]).toEqual(['finished', 'accept']);
    expect(card.move('completed', member).decision.kind).toBe('rest');
  });

  test("a plan's suggestions wait in the Inbox, and the plan leaves the board", () => {
    const board = simple();
    const plan = board.add({ plan: true }).begin();
    expect(plan.running).toEqual(['read planner']);
    const suggestion = board.add({ by: agent, filedBy: plan.live[0] });
    expect(plan.finish().archived).toBe(true);
    expect([suggestion.column, suggestion.running]).toEqual(['inbox', []]);
  });
});

describe('flow', () => {
  test('a story goes from Draft to Done', () => {
    const card = flow().add();
    expect([card.column, card.running]).toEqual(['draft', []]);
    expect(card.move('breakdown').running).toEqual(['read planner']);
    expect([card.finish().column, card.running]).toEqual(['backlog', []]);
    expect(card.move('to_do').running).toEqual(['read analyst']);
    expect(card.finish().running).toEqual(['work developer']);
    expect(card.build().column).toBe('in_review');
    expect(card.pressMerge().land().column).toBe('done');
  });

  test('an epic is broken down, and its children are pulled along in dependency order', () => {
    const board = flow({ autoMerge: true });
    const epic = board.add({ type: 'epic', column: 'breakdown' }).begin();
    const file = (parent, fields?) =>
      board.add({ by: agent, filedBy: parent.live[0], parent, ...fields });
    const first = file(epic);
    const second = file(epic, { dependencies: [first] });

    epic.finish();
    expect([epic.column, epic.reason]).toEqual(['in_progress', 'children']);
    expect([second.finish().column, second.parkedFor]).toEqual(['to_do', 'dependency']);

    const task = file(first.begin(), { type: 'task' });
    expect([first.finish().reason, task.running]).toEqual(['children', ['read analyst']]);
    task.finish().build().land();
    expect([first.running, second.running]).toEqual([['work developer'], []]);
    expect(epic.rollup).toEqual({ done: 1, total: 2 });

    first.build().land();
    second.build().land();
    expect([epic.column, epic.rounds.length]).toEqual(['in_review', 1]);
  });
});

describe('team', () => {
  test.each([
    ['story', ['qa-agent', 'product-manager']],
    ['task', ['qa-agent', 'product-manager']],
    ['bug', ['qa-agent', 'product-manager']],
    ['chore', ['qa-agent']],
  ])('a %s passes Code Review and %j, and merges in Done', (type, later) => {
    const card = team({ autoMerge: true }).add({ type }).move('todo', member).build();
    expect(card.running).toEqual(['review system-architect', 'review security-agent']);
    card.finish().finish();
    for (const name of later) {
      expect(card.running).toEqual([`review ${name}`]);
      card.finish();
    }
    expect([card.column, card.merging]).toEqual(['human_uat', undefined]);
    expect(card.move('done').merging).toBe(card.tip);
    expect([card.land().column, card.reason]).toEqual(['done', 'release']);
    card.edit({ shipment: { branch: card.state.branch, state: 'released' } });
    expect([card.column, card.decision.kind]).toEqual(['released', 'rest']);
  });

  test('an analysis goes to the architect, and from there to a person', () => {
    const card = team().add({ type: 'analysis' }).move('todo');
    expect(card.running).toEqual(['read system-architect']);
    expect(card.finish().move('need_revision').running).toEqual(['read system-architect']);
    expect(card.finish().column).toBe('analysis_review');
    expect(card.move('done', member).column).toBe('done');
  });

  test('has five agents that cannot be removed, and work in Todo for every type', () => {
    const workflow = preset('team');
    expect(workflow.agents.map(({ required }) => +required).join('')).toBe('11111000000');
    for (const type of CARD_TYPES) {
      expect(playbooksIn(workflow, workflow.columns[1], type)).not.toEqual([]);
    }
  });
});
