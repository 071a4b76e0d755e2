import { countsWip, findColumn } from './columns.js';
import { columnHere, type Situation, type WipClass } from './situation.js';
import type { Column } from './workflow.js';

export interface WipPlace {
  class: WipClass;
  /** The card in whose name the place is taken. */
  key: string;
}

/** The place that the card would take in a WIP column. A child shares its story's or bug's. */
export function wipPlaceFor({ card, family }: Situation): WipPlace | undefined {
  if (card.type === 'epic') return { class: 'epics', key: card.key };
  const counts = ({ type }: { type: string }) => type === 'story' || type === 'bug';
  if (!counts(card)) return undefined;
  return { class: 'stories', key: (family.ancestors.findLast(counts) ?? card).key };
}

/** A card that is about to be carried into a WIP column has its place already. */
export function wipPlaceHeld(situation: Situation, carriedTo?: string): WipPlace | undefined {
  const columns: (Column | undefined)[] = [
    columnHere(situation),
    findColumn(situation.workflow, carriedTo),
  ];
  return !situation.card.archived && columns.some(countsWip) ? wipPlaceFor(situation) : undefined;
}
