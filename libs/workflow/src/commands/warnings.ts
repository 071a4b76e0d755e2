import { rejectedBy, rejectionOf, unfinishedWork } from '../gates/self-merge.rule.js';
import { isLive } from '../model/card.js';
import { keysOf } from '../model/sentences.js';
import { childrenThatAre, type Situation } from '../model/situation.js';
import { isUnmerged, pullRequestOf } from '../model/work.js';

/** The warnings that a person must confirm before they merge or accept a card. */
export function warningsFor(situation: Situation, person: string): string[] {
  const others = rejectedBy(situation).filter((name) => name !== person);
  const rejecting = [...others, ...rejectingReviewers(situation)];
  const open = childrenThatAre(situation, 'open');
  const live = situation.card.rounds.find(isLive);
  return [
    live && `The round of ${live.agent} has not ended, and would be stopped`,
    isUnmerged(situation) && unfinishedWork(situation),
    rejecting.length > 0 && rejectionOf(rejecting),
    open.length > 0 &&
      `${keysOf(open)} under it ${open.length > 1 ? 'are' : 'is'} still open, and whatever depends on ${situation.card.key} would go on without that work`,
  ].flatMap((warning) => (warning ? `${warning}.` : []));
}

function rejectingReviewers(situation: Situation): string[] {
  const judged = pullRequestOf(situation)?.judgedCommit;
  const verdicts = situation.card.rounds.filter(
    (round) => round.verdict && round.commit === judged,
  );
  const latest = new Map(verdicts.map(({ agent, verdict }) => [agent, verdict]));
  return [...latest.keys()].filter((agent) => latest.get(agent) === 'reject');
}
