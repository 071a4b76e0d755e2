import { has, isPast } from '../model/columns.js';
import type { Rule } from '../model/decision.js';
import { isVisiting, judgingColumn } from '../model/judging.js';
import { columnHere, isAutoMergeColumn } from '../model/situation.js';
import { readyPullRequest } from '../model/work.js';
import { boardMove } from './decisions.js';

/** A card returns to where it was judged when its work is no longer what passed there. */
export const newCommit: Rule = (situation) => {
  const { workflow, card } = situation;
  const pullRequest = readyPullRequest(situation);
  if (!pullRequest || card.state.approval?.commit === pullRequest.judgedCommit) return undefined;
  const here = columnHere(situation);
  const judging = judgingColumn(situation);
  if (!judging || !isPast(workflow, here, judging) || isVisiting(situation, judging)) {
    return undefined;
  }
  // A card that was completed without merging stays done.
  if (has(here, 'done') && !isAutoMergeColumn(situation, here)) return undefined;
  return boardMove(situation, judging, 'new_commit');
};
