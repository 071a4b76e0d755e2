import { has, withRole } from '../model/columns.js';
import { type Decision, wait } from '../model/decision.js';
import { columnHere, type Situation } from '../model/situation.js';
import { isUnmerged, notGreen, pullRequestOf } from '../model/work.js';

export const DAYS_ON_THE_BOARD = 7;

/** What is said of a card for which no rule has anything to do. */
export function idle(situation: Situation): Decision {
  const here = columnHere(situation);
  if (isUnmerged(situation)) {
    const waiting = notGreen(situation);
    if (waiting) return { kind: 'wait', waiting };
    if (here.role === 'review' || has(here, 'done') || has(here, 'merges_pr')) {
      const state = pullRequestOf(situation)?.checks === 'none' ? 'has no checks' : 'is green';
      return wait('approval', `The pull request ${state}; an approver can merge it.`);
    }
  }
  if (has(here, 'done')) return retire(situation);
  if (situation.card.course.sentBack) {
    return wait('person', 'The card is over the brief limit; a person must shorten or split it.');
  }
  if (here.role === 'review') {
    return wait('approval', 'There is nothing to merge; a person can accept it or send feedback.');
  }
  return wait('person', `Waiting for a person to move it on from ${here.name}.`);
}

function retire(situation: Situation): Decision {
  const { workflow, card, now } = situation;
  const released = withRole(workflow, 'released');
  if (released && released.slug !== card.column) return { kind: 'rest' };
  const lookAgainAt = new Date(card.enteredAt.getTime() + DAYS_ON_THE_BOARD * 86_400_000);
  return lookAgainAt <= now ? { kind: 'archive' } : { kind: 'rest', lookAgainAt };
}
