import type { Card } from '../model/card.js';
import { childrenThatCount, type Situation } from '../model/situation.js';
import type { Duty } from './duties.js';

export function briefLength({ description, criteria }: Card): number {
  return [description, ...criteria].reduce((sum, text) => sum + text.length, 0);
}

/** The lowest brief limit that the card exceeds. None holds once it has been split or built. */
export function exceededBriefLimit(situation: Situation, duties: Duty[]): number | undefined {
  const { card } = situation;
  if (card.state.judgedAgain || childrenThatCount(situation).length > 0) return undefined;
  const lowest = Math.min(...duties.flatMap(({ playbook }) => playbook?.briefLimit ?? []));
  return briefLength(card) > lowest ? lowest : undefined;
}
