import { checkGates } from '../gates/index.js';
import { roundsOfStint } from '../model/card.js';
import type { Rule } from '../model/decision.js';
import { dutyOfRound } from '../rounds/duties.js';
import { carryFor } from '../rounds/start.js';

/** A round carries its card into the working column as it starts, not while it is queued. */
export const carry: Rule = (situation) => {
  const { card } = situation;
  if (card.column !== card.course.origin) return undefined;
  const move = roundsOfStint(card)
    .filter(({ phase }) => phase !== 'queued' && phase !== 'stopped')
    .flatMap((round) => dutyOfRound(situation, round) ?? [])
    .map((duty) => carryFor(situation, duty))
    .find((each) => each && !checkGates(situation, each));
  return move && { kind: 'move', move };
};
