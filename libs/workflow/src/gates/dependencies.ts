import { codeColumn } from '../model/columns.js';
import type { Move, Waiting } from '../model/decision.js';
import { keysOf } from '../model/sentences.js';
import { type Situation, standingOf } from '../model/situation.js';

export function dependencies(situation: Situation, move: Move): Waiting | undefined {
  const { from, to, cause } = move;
  // A card that is born in the code column waits there, since its work round is held too.
  if (!from || from === to || cause === 'column_removed') return undefined;
  return to === codeColumn(situation.workflow) ? unmetDependency(situation) : undefined;
}

/** A dependency is met when its card is done and has no open pull request. */
export function unmetDependency({ workflow, family }: Situation): Waiting | undefined {
  const unmet = family.dependencies.filter(
    (card) => standingOf(workflow, card) !== 'done' || card.unmerged,
  );
  if (unmet.length === 0) return undefined;
  const held = (message: string): Waiting => ({
    reason: 'dependency',
    park: 'dependency',
    message,
  });

  for (const card of unmet) {
    const standing = standingOf(workflow, card);
    if (standing === 'archived' || standing === 'deferred') {
      return held(
        `It depends on ${card.key}, which is ${standing}; a person must bring that back or drop the dependency.`,
      );
    }
  }
  const open = unmet.filter((card) => standingOf(workflow, card) === 'open');
  return open.length > 0
    ? held(`It depends on ${keysOf(open)}, which must be done first.`)
    : held(`It depends on ${keysOf(unmet)}, whose pull request must be merged first.`);
}
