import { rightOf, takesFinishedWork } from '../model/columns.js';
import { childrenThatAre } from '../model/situation.js';
import { isUnmerged } from '../model/work.js';
import { approvedHere } from '../rounds/progress.js';
import type { Hop } from './hop.js';

/** A pre-approved parent with nothing of its own to merge is done when its children are. */
export const close: Hop = {
  name: 'close',
  route: (workflow, from) =>
    from.role === 'review' ? rightOf(workflow, from).find(takesFinishedWork) : undefined,
  applies: (situation) =>
    situation.card.preApproved &&
    childrenThatAre(situation, 'done').length > 0 &&
    childrenThatAre(situation, 'open').length === 0 &&
    !isUnmerged(situation) &&
    approvedHere(situation),
};
