import { has, isPast, withRole } from '../model/columns.js';
import type { Rule } from '../model/decision.js';
import { columnHere, isAutoMergeColumn } from '../model/situation.js';
import { finishedPullRequest } from '../model/work.js';
import { boardMove } from './board-move.js';

/** A card that is past the review column returns to it when its work is no longer what passed. */
export const newCommit: Rule = (situation) => {
  const { workflow, card } = situation;
  const here = columnHere(situation);
  const review = withRole(workflow, 'review');
  const pullRequest = finishedPullRequest(situation);
  if (!review || !pullRequest || !isPast(workflow, here, review)) return undefined;
  // A card that was completed without merging is left in peace.
  if (has(here, 'done') && !isAutoMergeColumn(situation, here)) return undefined;
  if (card.course.approval?.commit === pullRequest.judgedCommit) return undefined;
  return boardMove(situation, review, 'new_commit');
};
