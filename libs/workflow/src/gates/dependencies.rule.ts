import { codeColumn } from '../model/columns.js';
import type { Move, Waiting } from '../model/decision.js';
import { keysOf } from '../model/sentences.js';
import { type Relative, type Situation, statusOf } from '../model/situation.js';

export function dependencies(situation: Situation, move: Move): Waiting | undefined {
  const { from, to, cause } = move;
  // A card may be created in the code column, because its work round is held there too.
  if (!from || from === to || cause === 'column_removed') return undefined;
  return to === codeColumn(situation.workflow) ? unbuiltDependency(situation) : undefined;
}

function unmetOf({ workflow, family }: Situation): Relative[] {
  return family.dependencies.filter((card) => statusOf(workflow, card) !== 'done' || card.unmerged);
}

/** With stacking on, the one unmet dependency on whose finished work this card is, or can be, built. */
export function stackBase(situation: Situation): Relative | undefined {
  const { workflow, card, facts } = situation;
  const [base, ...more] = unmetOf(situation);
  if (!facts.settings.stacking || !base || more.length > 0) return undefined;
  if (['archived', 'deferred'].includes(statusOf(workflow, base))) return undefined;
  // Stacking would bring the commits of one base branch into the other.
  if (base.baseBranch !== card.baseBranch) return undefined;
  const fits = card.state.branch ? card.state.stackedOn === base.key : base.finishedHead;
  return fits ? base : undefined;
}

/** Holds work on a card, unless it can be stacked. A merge waits for every dependency. */
export function unbuiltDependency(situation: Situation): Waiting | undefined {
  return stackBase(situation) ? undefined : unmetDependency(situation);
}

/** A dependency is met when its card is done and has no open pull request. */
export function unmetDependency(situation: Situation): Waiting | undefined {
  const { workflow } = situation;
  const unmet = unmetOf(situation);
  if (unmet.length === 0) return undefined;
  const held = (message: string, reason = 'dependency'): Waiting => ({
    reason,
    park: 'dependency',
    message,
  });

  for (const card of unmet) {
    const status = statusOf(workflow, card);
    if (status === 'archived' || status === 'deferred') {
      return held(
        `It depends on ${card.key}, which is ${status}; a person must bring that back or drop the dependency.`,
        'dependency_shelved',
      );
    }
  }
  const open = unmet.filter((card) => statusOf(workflow, card) === 'open');
  return open.length > 0
    ? held(`It depends on ${keysOf(open)}, which must be done first.`)
    : held(`It depends on ${keysOf(unmet)}, whose pull request must be merged first.`);
}
