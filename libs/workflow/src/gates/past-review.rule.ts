import { isPast, isSideColumn, playbooksIn, rightOf } from '../model/columns.js';
import { isApprover, type Move, type MoveCause, type Waiting } from '../model/decision.js';
import type { Situation } from '../model/situation.js';
import type { Column, Playbook } from '../model/workflow.js';
import { dutiesOf } from '../rounds/duties.js';
import { approvedHere, verdictHere } from '../rounds/progress.js';

/** These moves are the workflow's own, or follow from a merge or release that has happened. */
const EXEMPT_CAUSES: MoveCause[] = ['carry', 'playbook', 'rejection', 'merge', 'release'];

/** Only an approver takes a card forward past a review that has not approved it. */
export function pastReview(situation: Situation, move: Move): Waiting | undefined {
  const { by, cause } = move;
  if (EXEMPT_CAUSES.includes(cause) || isApprover(by)) return undefined;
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

  // With human review on, only a person moves the card on after the agents have approved.
  const passed =
    by.kind === 'person' ? verdictHere(situation) === 'approve' : approvedHere(situation);
  const owed = dutiesOf(situation).some(({ playbook }) => reviewsBefore(playbook));
  if (owed && !passed && isPast(workflow, to, from)) return from;

  // A side column's position does not show how far the card had come, so every column counts.
  const ahead = isSideColumn(from) ? workflow.columns : rightOf(workflow, from);
  return ahead.find(
    (column) =>
      column !== from &&
      isPast(workflow, to, column) &&
      playbooksIn(workflow, column, card.type).some(reviewsBefore),
  );
}
