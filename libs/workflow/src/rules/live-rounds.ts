import { isLive } from '../model/card.js';
import type { Rule } from '../model/decision.js';
import { playbookOfRound } from '../rounds/requirements.js';
import { reviews } from './reviews.js';

/** While a round is live nothing else happens to the card, except that reviewers run side by side. */
export const liveRounds: Rule = (situation) => {
  const live = situation.card.rounds.filter(isLive);
  const [first] = live;
  if (!first) return undefined;
  const more = live.every(({ kind }) => kind === 'review') ? reviews(situation) : undefined;
  if (more?.kind === 'start') return more;
  // A reviewer that failed is tried again after its pause, however long the others take.
  const lookAgainAt = more?.kind === 'wait' ? more.lookAgainAt : undefined;
  if (live.every(({ waitsForResource }) => waitsForResource)) {
    const resource = playbookOfRound(situation, first)?.exclusive ?? 'a resource';
    const message = `Waiting for ${resource}, which another round holds until it ends.`;
    const waiting = { reason: 'resource', message, park: 'resource' } as const;
    return { kind: 'wait', waiting, lookAgainAt };
  }
  return { kind: 'busy', lookAgainAt };
};
