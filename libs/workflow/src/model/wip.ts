import { countsWip, findColumn } from './columns.js';
import { columnHere, type Situation, type WipClass } from './situation.js';

export interface WipPlace {
  class: WipClass;
  /** The card that holds the place: this one, or the story or bug above it. */
  key: string;
}

/** The place that the card would take in a WIP column. A child shares its story's or bug's. */
export function wipPlaceFor({ card, family }: Situation): WipPlace | undefined {
  if (card.type === 'epic') return { class: 'epics', key: card.key };
  const counts = ({ type }: { type: string }) => type === 'story' || type === 'bug';
  if (!counts(card)) return undefined;
  return { class: 'stories', key: (family.ancestors.findLast(counts) ?? card).key };
}

/** The place that the card holds now. A queued round reserves one in its working column. */
export function wipPlaceHeld(situation: Situation, carriedTo?: string): WipPlace | undefined {
  const columns = [columnHere(situation), findColumn(situation.workflow, carriedTo)];
  return !situation.card.archived && columns.some(countsWip) ? wipPlaceFor(situation) : undefined;
}
