import { heldForApprover } from '../gates/self-merge.rule.js';
import { has, rightOf } from '../model/columns.js';
import { readyPullRequest } from '../model/work.js';
import { approvedHere } from '../rounds/progress.js';
import type { Hop } from './hop.js';

/** A pre-approval covers what the agent finished, and nothing that somebody added since. */
export const approve: Hop = {
  name: 'approve',
  route: (workflow, from) =>
    from.role === 'review'
      ? rightOf(workflow, from).find((column) => has(column, 'merges_pr'))
      : undefined,
  applies(situation) {
    const { card } = situation;
    const pullRequest = readyPullRequest(situation);
    if (!card.preApproved || !pullRequest || pullRequest.conflict) return false;
    return !heldForApprover(situation) && approvedHere(situation);
  },
};
