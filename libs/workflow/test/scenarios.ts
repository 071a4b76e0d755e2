import fc from 'fast-check';
import {
  CARD_TYPES,
  checkWorkflow,
  has,
  isLive,
  parseWorkflow,
  pushedCommit,
  writeWorkflowFile,
} from '#workflow';
import { Board } from './board.js';
import { agent, approver, key, member, Refused, startingKey } from './card.js';
import { approvedColumn, edited, reviewStep, set, shelf } from './workflows.js';

const weighted = (weights) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([name, times]) => Array(times).fill(name)));
const oneIn = (n) => fc.noBias(fc.nat(n - 1)).map((drawn) => drawn === n - 1);
const index = fc.noBias(fc.nat(999));
const pick = (list, at) => list[at % list.length];

const stage = fc.record({
  kinds: weighted({ '': 2, work: 4, read: 1, review: 3, 'work review': 1, 'review review': 1 }),
  ...{ carries: oneIn(3), manual: oneIn(6), whenGreen: oneIn(2), limited: oneIn(3) },
  ...{ wip: oneIn(2), express_skips: oneIn(4), parent_pulls: oneIn(4), protected: oneIn(15) },
  ...{ chained: oneIn(3), strays: oneIn(8), target: index },
});

/** Columns in a row, whose playbooks lead on to the next one or, now and then, anywhere. */
function assemble({ stages, intake, approved, revision, review, code, autoMerge, wip }) {
  const flagsOf = (each) =>
    ['wip', 'express_skips', 'parent_pulls', 'protected'].filter((flag) => each[flag]);
  const way = stages.map((each, at) => ({ slug: `s${at}`, flags: flagsOf(each) }));
  Object.assign(way[review % (way.length + 1)] ?? {}, { role: 'review' });
  way[code % (2 * way.length)]?.flags.push('code_written_here');
  if (approved) way.push({ slug: 'approved', flags: ['protected', 'merges_pr'] });
  way.push({ slug: 'done', flags: ['done'] });

  const playbooks = stages.flatMap((each, at) =>
    each.kinds.split(' ').flatMap((kind, nth) => {
      const working = each.carries && nth === 0 && at + 2 < stages.length ? way[at + 1] : undefined;
      const to = each.strays ? pick(way, each.target) : way[at + (working ? 2 : 1)];
      if (!kind || has(to, 'protected') || (has(to, 'done') && kind !== 'review')) return [];
      return {
        ...{ kind, agent: `${kind}-${nth}`, from: `s${at}`, working: working?.slug, to: to.slug },
        ...{ manual: each.manual, whenGreen: each.whenGreen },
        briefLimit: each.limited && kind === 'work' ? 10 : undefined,
      };
    }),
  );
  const work = playbooks.find(({ kind }) => kind === 'work');
  if (revision && work) playbooks.push({ ...work, from: 'rework' });
  const columns = [
    { slug: 'first', role: intake ? 'intake' : undefined },
    ...way,
    ...(revision ? [{ slug: 'rework', role: 'revision' }] : []),
    { slug: 'later', flags: ['deferred'] },
  ];
  return parseWorkflow({
    columns: columns.map((each) => ({ name: each.slug.toUpperCase(), ...each })),
    agents: [...new Set(['spare', ...playbooks.map((each) => each.agent)])].map((name) => ({
      name,
    })),
    reviewChain: stages.flatMap((each, at) =>
      each.chained ? { column: `s${at}`, types: ['story'] } : [],
    ),
    ...{ playbooks, wip, autoMergeColumn: way.at(-1 - (autoMerge % 3)).slug },
  }).workflow;
}

const wip = fc.record({ stories: fc.constantFrom(1, 1, 2), epics: fc.constant(1) });

const assembled = fc
  .record({
    stages: fc.array(stage, { minLength: 2, maxLength: 6, size: 'max' }),
    ...{ intake: oneIn(3), approved: oneIn(2), revision: oneIn(3) },
    ...{ review: index, code: index, autoMerge: index, wip },
  })
  .map(assemble);

const fromPreset = fc
  .tuple(
    fc.constantFrom(
      ['simple'],
      ['simple', reviewStep],
      ['flow', shelf('done')],
      ['flow', approvedColumn],
      ['team'],
    ),
    wip,
  )
  .map(([recipe, limits]) => edited(...recipe, set({ wip: limits })));

export const workflows = fc
  .oneof({ weight: 4, arbitrary: assembled }, { weight: 1, arbitrary: fromPreset })
  .filter((workflow) => !checkWorkflow(workflow).problems);

const ACTORS = [approver, approver, member, member, key, startingKey, agent];
const TYPES = [...CARD_TYPES, 'story', 'story', 'story', 'epic', 'task'];

function add(board, { a, b, c }, fields = {}) {
  const relative = pick(board.cards, c);
  // Older cards only, and never both at once, so that no link closes a circle of its own.
  const link = [{ parent: relative }, { parent: relative }, { dependencies: [relative] }][b % 5];
  board.add({
    ...{ type: pick(TYPES, a), column: pick(board.workflow.columns.slice(0, 4), b).slug },
    ...{
      express: c % 3 === 0,
      preApproved: c % 5 < 2,
      description: a % 7 ? '' : 'x'.repeat(13_000),
    },
    ...(relative && link),
    ...fields,
  });
}

const hasOpenWork = (card) =>
  pushedCommit(card) &&
  !(
    card.pullRequest?.branch === card.state.branch &&
    ['merged', 'closed'].includes(card.pullRequest.state)
  );

/** Takes one small step of what would happen to the card if nobody interfered. */
function goOn(card, { a, b }) {
  const { board, pullRequest } = card;
  const round = pick(
    card.rounds.filter(({ settled }) => !settled),
    a,
  );
  if (round?.phase === 'queued') return card.begin(round);
  if (round?.kind === 'work' && !round.commit && b % 5) return card.push(round);
  if (round && (!isLive(round) || b % 11 === 0)) return card.end('failed', round);
  if (round)
    return round.kind === 'review' && b % 6 === 0 ? card.reject(round) : card.finish(round);

  const reported = pullRequest?.state === 'open' && pullRequest.seenCommit === pushedCommit(card);
  if (hasOpenWork(card) && (!reported || pullRequest.checks === 'pending')) {
    card.checks(pick(['passed', 'passed', 'passed', 'passed', 'pending', 'failed', 'none'], b));
    if (card.pullRequest.state === 'open') return undefined;
  }
  if (card.merging) return b % 2 ? card.land() : card.foreignPush();
  if (card.reason === 'approval' && a % 2 && card.actions.includes('merge'))
    return card.pressMerge();
  if (card.reason === 'retry') return board.pass(10_000);
  if (card.askers.length > 0) return card.answer();
  if (card.actions.includes('run')) return card.run();
  if (card.archived || !['person', 'approval', 'human_review'].includes(card.reason))
    return undefined;
  const { columns } = board.workflow;
  const next = columns[columns.findIndex(({ slug }) => slug === card.column) + 1];
  return next && card.move(next.slug, pick([approver, member, key], a));
}

const onTheBoard = (act) => (card, step) => card.archived || act(card, step);
const whileRunning = (act) => (card, step) => card.live[0]?.phase === 'running' && act(card, step);
const withOpenWork = (act) => (card) => hasOpenWork(card) && card.pullRequest && act(card);

const ACTS = {
  goOn: (card, step) => {
    for (let times = 0; times <= step.c % 4; times++) goOn(card, { a: step.a, b: step.b + times });
  },
  add: ({ board }, step) => add(board, step),
  addEpic: ({ board }, step) => {
    const parent = board.add({ type: 'epic', column: pick(board.workflow.columns, step.a).slug });
    add(board, step, { type: 'story', parent, express: false, preApproved: false });
  },
  addByKey: ({ board }, step) =>
    add(board, step, { by: startingKey, column: pick(board.workflow.columns, step.a).slug }),
  addTask: (card, step) => add(card.board, step, { type: 'task', parent: card, dependencies: [] }),
  file: whileRunning((card, step) =>
    add(card.board, step, {
      by: agent,
      filedBy: card.live[0],
      express: true,
      parent: card.parent ?? card,
      dependencies: [],
    }),
  ),
  move: onTheBoard((card, { a, b, c }) => {
    const { slug } = pick(card.board.workflow.columns, a);
    if (slug !== card.column) card.move(slug, pick(ACTORS, b), { overrideWip: c % 2 === 0 });
  }),
  comment: (card, { a }) => card.comment(pick(ACTORS, a)),
  assign: (card, { a, b }) => {
    const agents = card.board.workflow.agents.map(({ name }) => name);
    card.assign(pick([...agents, null, { person: 'p', name: 'Someone' }], a), pick(ACTORS, b));
  },
  stop: (card) => card.stop(),
  park: (card) => card.park(),
  ask: whileRunning((card) => card.ask()),
  fail: (card) => card.live[0] && card.end('failed'),
  pressMerge: (card) => card.pressMerge(),
  feedback: (card) => card.feedback(),
  archive: (card) => card.edit({ archived: true }),
  foreignPush: withOpenWork((card) => card.foreignPush()),
  conflict: withOpenWork((card) => card.checks('passed', { conflict: true })),
  mergeElsewhere: withOpenWork((card) => card.checks('passed').land()),
  closeElsewhere: withOpenWork((card) => card.checks('passed', { state: 'closed' })),
  wait: ({ board }) => board.pass(4 * 86_400_000),
};

const step = fc.record({
  act: fc.noBias(
    weighted({
      ...Object.fromEntries(Object.keys(ACTS).map((name) => [name, 1])),
      ...{
        goOn: 40,
        move: 8,
        add: 3,
        addEpic: 3,
        addTask: 2,
        file: 6,
        comment: 3,
        foreignPush: 4,
        pressMerge: 2,
      },
    }),
  ),
  ...{ card: index, a: index, b: index, c: index },
});

export const scenarios = fc.record({
  workflow: workflows,
  settings: fc.record({
    autoMerge: oneIn(4).map((off) => !off),
    humanReview: oneIn(3),
    mergeUnchecked: oneIn(2),
  }),
  steps: fc.noBias(fc.array(step, { maxLength: 120, size: 'max' })),
});

/** Plays a scenario, and shows the board to `look` after each change that has been reconciled. */
export function play({ workflow, settings, steps }, look = () => undefined) {
  const board = new Board(workflow, settings);
  const change = board.change.bind(board);
  board.change = (...given) => {
    const card = change(...given);
    look(board);
    return card;
  };
  try {
    for (const each of steps) {
      const card = pick(board.cards, each.card);
      Refused.by(() => (board.cards.length < 3 ? add(board, each) : ACTS[each.act](card, each)));
      look(board);
    }
  } catch (error) {
    error.message += `\n${storyOf(board)}`;
    throw error;
  }
  return board;
}

function storyOf({ workflow, cards }) {
  const stories = cards.map(({ key, type, way, rounds }) => {
    const outcomes = rounds.map(
      (round) => `${round.agent} ${round.verdict ?? round.phase} ${round.commit}`,
    );
    return `${key} (${type}) went: ${way.join(', ')}; rounds: ${outcomes.join(', ')}`;
  });
  const playbooks = workflow.playbooks.map((each) => ({ ...each, prompt: '' }));
  return [...stories, writeWorkflowFile({ ...workflow, agents: [], playbooks })].join('\n');
}
