import { isPast, isSideColumn, playbooksIn, rightOf } from '../model/columns.js';
import type { Move, MoveCause, Waiting } from '../model/decision.js';
import type { Situation } from '../model/situation.js';
import type { Column, Playbook } from '../model/workflow.js';
import { dutiesOf } from '../rounds/duties.js';
import { approvedHere, verdictHere } from '../rounds/progress.js';

/** The workflow's own way forward, and what has already happened. */
const EXEMPT_CAUSES: MoveCause[] = ['carry', 'playbook', 'rejection', 'merge', 'release'];

/** Only an approver takes a card forward past a review that has not approved it. */
export function pastReview(situation: Situation, move: Move): Waiting | undefined {
  const { by, cause } = move;
  if (EXEMPT_CAUSES.includes(cause) || (by.kind === 'person' && by.approver)) return undefined;
  const skipped = skippedReview(situation, move);
  if (!skipped) return undefined;
  if (skipped === move.from && verdictHere(situation) === 'approve') {
    const message = `Human review is on, so only a person moves a card on from ${skipped.name}.`;
    return { reason: 'human_review', message };
  }
  return {
    reason: 'approver',
    message: `This skips the review in ${skipped.name}; let it approve the card, or ask an approver.`,
  };
}

function skippedReview(situation: Situation, { from, to, by }: Move): Column | undefined {
  if (!from) return undefined;
  const { workflow, card } = situation;
  const reviewsBefore = (playbook?: Playbook) =>
    playbook?.kind === 'review' && playbook.working !== to.slug;

  // With human review on, it is for a person to take the card on from an approval.
  const passed =
    by.kind === 'person' ? verdictHere(situation) === 'approve' : approvedHere(situation);
  const owed = dutiesOf(situation).some(({ playbook }) => reviewsBefore(playbook));
  if (owed && !passed && isPast(workflow, to, from)) return from;

  // A siding says nothing of how far the card had come, wherever it is drawn.
  const ahead = isSideColumn(from) ? workflow.columns : rightOf(workflow, from);
  return ahead.find(
    (column) =>
      column !== from &&
      isPast(workflow, to, column) &&
      playbooksIn(workflow, column, card.type).some(reviewsBefore),
  );
}
