import { checkGates } from '../gates/index.js';
import { type Decision, type MoveCause, waitTentatively } from '../model/decision.js';
import { columnHere, type Situation } from '../model/situation.js';
import type { Column } from '../model/workflow.js';

/** A move of the board's own. If a gate refuses it, it is made when the gate clears. */
export function boardMove(situation: Situation, to: Column, cause: MoveCause): Decision {
  const move = { from: columnHere(situation), to, by: { kind: 'board' } as const, cause };
  const refusal = checkGates(situation, move);
  return refusal ? waitTentatively(refusal) : { kind: 'move', move };
}
