import { isPast, playbooksIn } from '../model/columns.js';
import type { Move, MoveCause, Waiting } from '../model/decision.js';
import type { Situation } from '../model/situation.js';
import type { Column } from '../model/workflow.js';
import { verdictHere } from '../rounds/progress.js';

/** The workflow's own way forward, and what has already happened. */
const JUDGED: MoveCause[] = ['carry', 'playbook', 'rejection', 'merge', 'release'];

/** Only an approver takes a card forward past a review that has not approved it. */
export function pastReview(situation: Situation, move: Move): Waiting | undefined {
  const { by, cause } = move;
  if (JUDGED.includes(cause) || (by.kind === 'person' && by.approver)) return undefined;
  const skipped = skippedReview(situation, move);
  if (!skipped) return undefined;
  return {
    reason: 'approver',
    message: `This skips the review in ${skipped.name}; let it approve the card, or ask an approver.`,
  };
}

function skippedReview(situation: Situation, { from, to }: Move): Column | undefined {
  if (!from) return undefined;
  const { workflow, card } = situation;
  // From a siding, the way forward begins where the work is done, not where the siding is drawn.
  const start = isPast(workflow, from, workflow.columns[0]) ? workflow.columns.indexOf(from) : 0;
  return workflow.columns.slice(start).find((column) => {
    if (!isPast(workflow, to, column)) return false;
    const reviews = playbooksIn(workflow, column, card.type).filter(
      ({ kind, working }) => kind === 'review' && working !== to.slug,
    );
    return reviews.length > 0 && (column !== from || verdictHere(situation) !== 'approve');
  });
}
