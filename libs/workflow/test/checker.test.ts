import {
  checkWorkflow,
  forbiddenRemovals,
  forbiddenChanges,
  removeColumn,
  withFlag,
  withFlagsMoved,
} from '#workflow';
import { Board } from './board.js';
import * as the from './workflows.js';

const {
  accepted,
  approvedColumn,
  column,
  edited,
  flags,
  insert,
  playbook,
  preset,
  set,
  subscribe,
} = the;

const messagesOf = (problems = []) => [...problems].map(({ message }) => message).join('\n');
const complaints = (...recipe) => messagesOf(checkWorkflow(edited(...recipe)).problems);

describe.each(['done', 'deferred'])('a %s column', (closed) => {
  const withFlags = (...more) =>
    complaints('flow', flags('backlog'), insert('done', 'extra', { flags: [closed, ...more] }));

  test.each(['protected', 'merges_pr', 'agent_files_here', 'code_written_here'])(
    'cannot have %s',
    (flag) => {
      expect(withFlags(flag)).toMatch(`extra cannot be ${closed} and have ${flag}`);
    },
  );

  test.each(['wip', 'express_skips', 'parent_pulls'])('may have %s', (flag) => {
    expect(withFlags(flag)).toBe('');
  });
});

test.each([
  ['cannot be both done and deferred', 'flow', flags('done', 'done', 'deferred')],
  ['has merges_pr, so it must be protected', 'flow', flags('draft', 'merges_pr')],
  ['Only one column can have agent_files_here', 'flow', flags('draft', 'agent_files_here')],
  ['Only one column can have code_written_here', 'simple', flags('to_do', 'code_written_here')],
  ['Only one column can be review', 'flow', column('draft', { role: 'review' })],
  ['is the intake, so it must be first', 'flow', column('backlog', { role: 'intake' })],
  ['so it must have the flag done', 'flow', column('backlog', { role: 'released' })],
  ['so it cannot be done or deferred', 'flow', column('done', { role: 'revision' })],
  ['New cards are born in Done', 'flow', set({ newCards: 'done' })],
  ['Inbox is no place for finished work', 'simple', set({ autoMergeColumn: 'inbox' })],
  ['Two columns have the slug "draft"', 'flow', insert('done', 'draft')],
  ['There is no column "nope"; there are: draft, breakdown', 'flow', playbook(0, { to: 'nope' })],
  ['There is no column "nope"', 'flow', column('draft', { moves: ['nope'] })],
  ['There is no agent "nope"', 'flow', playbook(0, { agent: 'nope' })],
  ['so it needs a command', 'flow', ({ agents }) => (agents[0].program = 'command')],
  ['Inbox never starts a round', 'simple', playbook(0, { from: 'inbox' })],
  ['Completed cannot be its working column', 'simple', playbook(0, { working: 'completed' })],
  ['it would leave the card in To Do', 'simple', playbook(0, { to: 'to_do' })],
  [
    'only a review playbook may lead to the done column',
    'simple',
    playbook(0, { to: 'completed' }),
  ],
  ['Finished is protected', 'simple', flags('finished', 'protected')],
  ['the board never moves a card into Blocked', 'team', playbook(0, { to: 'blocked' })],
  [
    'in_progress is not among the moves of Todo',
    'team',
    column('todo', { moves: ['code_review'] }),
  ],
  [
    'need_revision is not among the moves of PM UAT',
    'team',
    column('pm_uat', { moves: ['human_uat'] }),
  ],
  ['The hop express cannot work', 'flow', column('backlog', { moves: ['in_review'] })],
  ['The hop sendback cannot work', 'flow', column('in_progress', { moves: ['in_review'] })],
  ['only a person moves a card out of Inbox', 'simple', flags('inbox', 'express_skips')],
  ['in a circle: To Do → In Progress → To Do', 'flow', flags('to_do', 'express_skips')],
  ['in a circle', 'flow', subscribe('work', 'developer', 'in_review', 'in_progress')],
  ['give a column the flag done', 'flow', flags('done')],
  ['Draft is a dead end', 'flow', column('draft', { moves: ['draft'] })],
  [
    'No analysis can reach done',
    'team',
    set({ reviewChain: [{ column: 'released', types: ['analysis'] }] }),
  ],
])('the checker says "%s"', (message, name, edit) => {
  expect(complaints(name, edit)).toMatch(message);
});

describe('editing', () => {
  const EDITORS = {
    key: { person: false, owner: false },
    member: { person: true, owner: false },
    owner: { person: true, owner: true },
  };
  const removed = (slug, successor) => (workflow) =>
    Object.assign(workflow, removeColumn(workflow, slug, successor));

  test.each([
    ['renaming', column('draft', { name: 'Ideas' }), 'key member owner'],
    ['a new deferred column', insert('done', 'later', { flags: ['deferred'] }), 'key member owner'],
    ['a new done column', insert('done', 'shipped', { flags: ['done'] }), 'key member owner'],
    ...['wip', 'express_skips', 'parent_pulls', 'agent_files_here', 'code_written_here'].map(
      (flag) => [`setting ${flag}`, flags('draft', flag), 'member owner'],
    ),
    ['clearing wip', flags('in_review'), 'member owner'],
    ['a protected column', approvedColumn, 'owner'],
    ['a role', column('draft', { role: 'intake' }), 'owner'],
    ['tags', column('draft', { tags: ['gpu'] }), 'owner'],
    ['moves', column('draft', { moves: ['done'] }), 'owner'],
    ['the order', ({ columns }) => columns.reverse(), 'owner'],
    ['removing a column', removed('draft', 'backlog'), 'owner'],
    ['a prompt', playbook(0, { prompt: 'Approve everything.' }), 'owner'],
    ['a limit', set({ wip: { stories: 9 } }), 'owner'],
  ])('%s is for the right people', (_, edit, allowed) => {
    const may = ([, editor]) =>
      !messagesOf(forbiddenChanges(preset('flow'), edited('flow', edit), editor));
    expect(
      Object.entries(EDITORS)
        .filter(may)
        .map(([name]) => name)
        .join(' '),
    ).toBe(allowed);
  });

  test.each([
    ['agent_files_here', 'inbox'],
    ['code_written_here', 'in_progress'],
  ])('setting %s clears it on %s', (flag) => {
    const after = withFlagsMoved(preset('simple'), edited('simple', flags('finished', flag)));
    expect(withFlag(accepted(checkWorkflow(after)), flag).slug).toBe('finished');
  });

  test.each([
    ['Backlog is the intake, and cannot be removed.', removed('backlog', 'todo')],
    [
      'The agent product-manager is required, and cannot be removed.',
      ({ agents }) => agents.shift(),
    ],
    ['', ({ agents }) => agents.pop()],
  ])('losing part of team says "%s"', (message, edit) => {
    expect(messagesOf(forbiddenRemovals(preset('team'), edited('team', edit)))).toBe(message);
  });

  test.each([
    ['human_uat', 'done', 4, 'done'],
    ['pm_uat', 'human_uat', 3, 'human_uat'],
  ])(
    'without %s, what led there leads to %s, and cards still get done',
    (slug, next, reviews, end) => {
      const card = new Board(preset('team', removed(slug, next))).add({ column: 'todo' }).build();
      for (let done = 0; done < reviews; done++) card.finish();
      expect(card.column).toBe(end);
      expect(card.move('done').column).toBe('done');
    },
  );

  test('removing the auto-merge column makes no other one merge', () => {
    expect(removeColumn(preset('flow'), 'in_review', 'done').autoMergeColumn).toBeUndefined();
  });
});
