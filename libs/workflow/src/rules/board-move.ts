import { checkGates } from '../gates/index.js';
import { isWipRefusal } from '../gates/wip-limit.rule.js';
import type { Decision, MoveCause } from '../model/decision.js';
import { columnHere, type Situation } from '../model/situation.js';
import type { Column } from '../model/workflow.js';

/**
 * A move of the board's own. If a gate refuses it, it is made when the gate clears. No other reason
 * may hide a wait for a WIP place, since a place that frees wakes only the cards that give that one.
 */
export function boardMove(situation: Situation, to: Column, cause: MoveCause): Decision {
  const move = { from: columnHere(situation), to, by: { kind: 'board' } as const, cause };
  const waiting = checkGates(situation, move);
  if (!waiting) return { kind: 'move', move };
  return { kind: 'wait', waiting, tentative: !isWipRefusal(waiting) };
}
