import { HOPS } from '../hops/index.js';
import {
  allowsMove,
  columnOf,
  dispatches,
  has,
  isClosed,
  revisionColumn,
} from '../model/columns.js';
import type { Column, Playbook, Problem, Workflow } from '../model/workflow.js';

/** Checks that every move that a playbook or a hop needs is allowed. */
export function* neededMoves(workflow: Workflow): Iterable<Problem> {
  for (const [index, playbook] of workflow.playbooks.entries()) {
    for (const [field, why] of playbookProblems(workflow, playbook)) {
      const message = `The playbook of ${playbook.agent} cannot work: ${why}.`;
      if (why) yield { path: ['playbooks', index, field], message };
    }
  }
  // Close only shortens a route that a person can take, so a workflow need not allow its move.
  for (const hop of HOPS.filter(({ name }) => name !== 'close' && name !== 'under')) {
    for (const [index, from] of workflow.columns.entries()) {
      const to = isClosed(from) ? undefined : hop.route(workflow, from);
      const why =
        to && whyRefused(from, to, { mayEnterProtected: ['approve', 'epic'].includes(hop.name) });
      if (why)
        yield { path: ['columns', index], message: `The hop ${hop.name} cannot work: ${why}.` };
    }
  }
}

function* playbookProblems(workflow: Workflow, playbook: Playbook): Iterable<[string, string?]> {
  const from = columnOf(workflow, playbook.from);
  const to = columnOf(workflow, playbook.to);
  const at = columnOf(workflow, playbook.working ?? playbook.from);
  if (from.role === 'intake' || from.role === 'blocked') {
    yield ['from', `${from.name} never starts a round`];
  }
  // A playbook never runs in a done or deferred column, so its moves do not matter.
  if (!dispatches(from)) return;

  if (playbook.working && (at === from || !dispatches(at))) {
    yield ['working', `${at.name} cannot be its working column`];
  } else if (playbook.working) yield ['working', whyRefused(from, at)];

  if (to === from || to === at) yield ['to', `it would leave the card in ${to.name}`];
  else if (has(to, 'done') && playbook.kind !== 'review') {
    yield ['to', `only a review playbook may lead to the done column ${to.name}`];
  } else yield ['to', whyRefused(at, to)];

  if (playbook.kind !== 'review') return;
  const revision = revisionColumn(workflow);
  yield [
    'kind',
    revision ? whyRefused(at, revision) : 'no revision or code column takes rejected work',
  ];
}

function whyRefused(from: Column, to: Column, { mayEnterProtected = false } = {}) {
  if (from === to) return undefined;
  if (from.role === 'intake') return `only a person moves a card out of ${from.name}`;
  if (has(to, 'protected') && !mayEnterProtected) return `${to.name} is protected`;
  if (has(to, 'deferred') || to.role === 'blocked' || to.role === 'released') {
    return `the board never moves a card into ${to.name}`;
  }
  if (!allowsMove(from, to)) return `${to.slug} is not among the moves of ${from.name}`;
  return undefined;
}
