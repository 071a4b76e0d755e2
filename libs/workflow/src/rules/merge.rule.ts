import { mergeGates } from '../gates/index.js';
import { heldForApprover } from '../gates/self-merge.rule.js';
import { has, isPast } from '../model/columns.js';
import { type Decision, type Rule, wait } from '../model/decision.js';
import { isVisiting, judgingColumn, mergesHere } from '../model/judging.js';
import { columnHere, type PullRequestFacts, type Situation } from '../model/situation.js';
import { isRed, notGreen, problemOf, readyPullRequest } from '../model/work.js';
import { dutiesOf } from '../rounds/duties.js';
import { approvedHere, isFulfilled } from '../rounds/progress.js';

/** An approver's Merge takes precedence over unfulfilled duties, but not over a fix. */
export const pressedMerge: Rule = (situation) => {
  const pullRequest = readyPullRequest(situation);
  if (!pullRequest || situation.card.state.mergeCommit !== pullRequest.judgedCommit) {
    return undefined;
  }
  return isRed(pullRequest) ? undefined : joinTrain(situation, pullRequest, true);
};

/** A column that merges puts a card in the train, at the one commit that has been judged. */
export const merge: Rule = (situation) => {
  const pullRequest = readyPullRequest(situation);
  if (!pullRequest || isRed(pullRequest) || !mergesHere(situation)) return undefined;
  const finished = dutiesOf(situation).every((duty) => isFulfilled(situation, duty));
  if (!finished || !approvedHere(situation)) return undefined;

  const here = columnHere(situation);
  const { approval } = situation.card.state;
  const enteredOnApproval = has(here, 'merges_pr') || has(here, 'done');
  const judging = judgingColumn(situation);
  const judgedEarlier =
    isPast(situation.workflow, here, judging) && !isVisiting(situation, judging);
  if ((enteredOnApproval || judgedEarlier) && approval?.commit !== pullRequest.judgedCommit) {
    return undefined;
  }
  const byHand = enteredOnApproval && !!approval?.byHand;
  // If the work is held for an approver, `idle` gives the reason.
  return heldForApprover(situation, byHand) ? undefined : joinTrain(situation, pullRequest, byHand);
};

function joinTrain(situation: Situation, pullRequest: PullRequestFacts, byHand: boolean): Decision {
  const refusal = mergeGates(situation);
  if (refusal) return { kind: 'wait', waiting: refusal };
  if (!byHand && pullRequest.checks === 'none' && !situation.facts.settings.mergeUnchecked) {
    const message =
      'The project has no checks, so nothing merges by itself; an approver can press Merge, or an owner allow it.';
    return wait('no_checks', message);
  }
  const inTrain = {
    reason: 'merge',
    message: 'In the merge train; it merges when its turn comes.',
  };
  const waiting = problemOf(pullRequest) ?? notGreen(situation) ?? inTrain;
  return { kind: 'merge', commit: pullRequest.judgedCommit, waiting };
}
