import { isLive } from '../model/card.js';
import { type Rule, wait } from '../model/decision.js';
import { playbookOfRound } from '../rounds/requirements.js';
import { reviews } from './reviews.js';

/** While a round is live nothing else happens to the card, except that reviewers run side by side. */
export const liveRounds: Rule = (situation) => {
  const live = situation.card.rounds.filter(isLive);
  const [first] = live;
  if (!first) return undefined;
  if (live.every(({ kind }) => kind === 'review')) {
    const more = reviews(situation);
    if (more?.kind === 'start') return more;
  }
  if (live.every(({ waitsForResource }) => waitsForResource)) {
    const resource = playbookOfRound(situation, first)?.exclusive ?? 'a resource';
    const message = `Waiting for ${resource}, which another round holds until it ends.`;
    return wait('resource', message, 'resource');
  }
  return { kind: 'busy' };
};
