import { allowsMove, columnOf, has } from '../model/columns.js';
import type { Move, MoveCause, Waiting } from '../model/decision.js';
import type { Situation } from '../model/situation.js';

/** These moves follow from events that have already happened, so they cannot be refused. */
const EXTERNAL_CAUSES: MoveCause[] = ['merge', 'release', 'revert', 'new_commit', 'column_removed'];

export function allowedMoves({ workflow }: Situation, move: Move): Waiting | undefined {
  const { from, to, cause } = move;
  if (!from || allowsMove(from, to) || has(to, 'deferred') || EXTERNAL_CAUSES.includes(cause)) {
    return undefined;
  }
  const allowed = from.moves.map((slug) => columnOf(workflow, slug).name).join(', ');
  return {
    reason: 'move_not_allowed',
    message: `A card cannot move from ${from.name} to ${to.name}; it can move to ${allowed}.`,
  };
}
