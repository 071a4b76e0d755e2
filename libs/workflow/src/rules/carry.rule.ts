import { checkGates } from '../gates/index.js';
import { isWipRefusal } from '../gates/wip-limit.rule.js';
import { roundsOfVisit } from '../model/card.js';
import { type Rule, waitTentatively } from '../model/decision.js';
import { carryFor, dutyOfRound } from '../rounds/duties.js';

/** A round carries its card into the working column as it starts, not while it is queued. */
export const carry: Rule = (situation) => {
  const begun = roundsOfVisit(situation.card).filter(
    ({ phase }) => phase !== 'queued' && phase !== 'stopped',
  );
  for (const round of begun) {
    const duty = dutyOfRound(situation, round);
    const move = duty && carryFor(situation, duty);
    if (!move) continue;
    // The WIP limit is ignored, because the card has held its place since the round was queued.
    const refusal = checkGates(situation, move);
    return refusal && !isWipRefusal(refusal) ? waitTentatively(refusal) : { kind: 'move', move };
  }
  return undefined;
};
