import { has, rightOf } from '../model/columns.js';
import { finishedPullRequest, pushedCommit } from '../model/work.js';
import { approvedHere } from '../rounds/progress.js';
import type { Hop } from './hop.js';

/** A pre-approval covers what the agent pushed, and nothing that somebody added since. */
export const approve: Hop = {
  name: 'approve',
  route: (workflow, from) =>
    from.role === 'review'
      ? rightOf(workflow, from).find((column) => has(column, 'merges_pr'))
      : undefined,
  applies(situation) {
    const { card } = situation;
    const pullRequest = finishedPullRequest(situation);
    if (!card.preApproved || !pullRequest || pullRequest.conflict) return false;
    return pullRequest.judgedCommit === pushedCommit(card) && approvedHere(situation);
  },
};
