import { type Card, roundsOfStint } from '../model/card.js';
import { codeColumn, leftNeighbour, playbooksIn } from '../model/columns.js';
import type { Situation } from '../model/situation.js';
import { dutiesOf } from '../rounds/duties.js';
import { assignedToPerson } from '../rounds/start.js';
import type { Hop } from './hop.js';

export function briefLength({ description, criteria }: Card): number {
  return [description, ...criteria].reduce((sum, text) => sum + text.length, 0);
}

/** The lowest brief limit of this visit's playbooks that the card exceeds. */
export function exceededBriefLimit(situation: Situation): number | undefined {
  const limits = dutiesOf(situation).flatMap(({ playbook }) => playbook?.briefLimit ?? []);
  const lowest = Math.min(...limits);
  return briefLength(situation.card) > lowest ? lowest : undefined;
}

/** A card that is too much for one round goes back to be shortened or split. */
export const sendback: Hop = {
  name: 'sendback',
  route(workflow, from) {
    const limited = playbooksIn(workflow, from).some(({ briefLimit }) => briefLimit);
    return from === codeColumn(workflow) && limited ? leftNeighbour(workflow, from) : undefined;
  },
  applies: (situation) =>
    situation.family.children.length === 0 &&
    roundsOfStint(situation.card).length === 0 &&
    !assignedToPerson(situation) &&
    exceededBriefLimit(situation) !== undefined,
};
