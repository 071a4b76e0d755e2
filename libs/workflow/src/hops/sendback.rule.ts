import { roundsOfVisit } from '../model/card.js';
import { codeColumn, leftNeighbour, playbooksIn } from '../model/columns.js';
import { assignedToPerson, dutiesOf } from '../rounds/duties.js';
import { exceededBriefLimit } from '../rounds/limits.js';
import type { Hop } from './hop.js';

/** A card over the brief limit goes back a column, to be shortened or split. */
export const sendback: Hop = {
  name: 'sendback',
  route(workflow, from) {
    const limited = playbooksIn(workflow, from).some(({ briefLimit }) => briefLimit);
    return from === codeColumn(workflow) && limited ? leftNeighbour(workflow, from) : undefined;
  },
  applies: (situation) =>
    roundsOfVisit(situation.card).length === 0 &&
    !assignedToPerson(situation) &&
    exceededBriefLimit(situation, dutiesOf(situation)) !== undefined,
};
