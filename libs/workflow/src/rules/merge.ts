import { unmetDependency } from '../gates/dependencies.js';
import { missingStages } from '../gates/review-chain.js';
import { openTasks } from '../gates/tasks-first.js';
import { has } from '../model/columns.js';
import { type Rule, wait, type Waiting } from '../model/decision.js';
import {
  columnHere,
  isAutoMergeColumn,
  type PullRequestFacts,
  type Situation,
} from '../model/situation.js';
import { finishedPullRequest, isRed, notGreen } from '../model/work.js';
import { dutiesOf } from '../rounds/duties.js';
import { approvedHere, isFulfilled } from '../rounds/progress.js';

/** Puts a card in the merge train, at the one commit that has been judged. */
export const merge: Rule = (situation) => {
  const pullRequest = finishedPullRequest(situation);
  const warrant = pullRequest && warrantFor(situation, pullRequest);
  if (!warrant) return undefined;

  const refusal = mergeGates(situation) ?? (isRed(pullRequest) ? notGreen(situation) : undefined);
  if (refusal) return { kind: 'wait', waiting: refusal };
  if (warrant === 'auto' && pullRequest.checks === 'none') {
    if (!situation.facts.settings.mergeUnchecked) {
      const message =
        'The project has no checks, so nothing merges by itself; an approver can press Merge, or an owner allow it.';
      return wait('no_checks', message);
    }
  }
  const inTrain = {
    reason: 'merge',
    message: 'In the merge train; it merges when its turn comes.',
  };
  const problem = pullRequest.problem && { reason: 'forge', message: pullRequest.problem };
  const waiting = problem || (notGreen(situation) ?? inTrain);
  return { kind: 'merge', commit: pullRequest.judgedCommit, waiting };
};

export function mergeGates(situation: Situation): Waiting | undefined {
  const completed = has(columnHere(situation), 'done');
  return (
    unmetDependency(situation) ??
    openTasks(situation) ??
    (completed ? undefined : missingStages(situation, situation.card.column))
  );
}

/** Whether the merge is wanted, and whether an approver or only the workflow wants it. */
function warrantFor(situation: Situation, { judgedCommit }: PullRequestFacts) {
  const { mergeCommit, approval } = situation.card.course;
  if (mergeCommit === judgedCommit) return 'hand';

  const here = columnHere(situation);
  const autoMerges = isAutoMergeColumn(situation, here);
  if (!has(here, 'merges_pr') && !autoMerges) return undefined;
  const finished = dutiesOf(situation).every((duty) => isFulfilled(situation, duty));
  if (!finished || !approvedHere(situation)) return undefined;
  if (!has(here, 'merges_pr') && !has(here, 'done')) return 'auto';
  if (approval?.commit !== judgedCommit) return undefined;
  return approval.byHand ? 'hand' : 'auto';
}
