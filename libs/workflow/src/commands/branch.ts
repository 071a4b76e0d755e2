import { stackBase } from '../gates/dependencies.rule.js';
import type { WorkflowState } from '../model/card.js';
import type { Situation } from '../model/situation.js';
import { isUnmerged, pullRequestOf, pushedCommit } from '../model/work.js';
import { branchName } from '../templates/branch-name.js';

function onNewBranch({ card, facts }: Situation, startCommit?: string): WorkflowState {
  const branchCount = card.state.branchCount + 1;
  const branch = branchName(facts.settings.branchTemplate ?? '', card, branchCount);
  return { ...card.state, branch, branchCount, startCommit, formerBase: undefined };
}

/** A work round goes on with the card's branch, unless that has merged. */
export function beforeWorkRound(situation: Situation): WorkflowState {
  const { card } = situation;
  const pullRequest = pullRequestOf(situation);

  if (card.state.branch && pullRequest?.state !== 'merged') return card.state;
  const base = card.state.branch ? undefined : stackBase(situation);
  return { ...onNewBranch(situation, base?.finishedHead ?? undefined), stackedOn: base?.key };
}

/** The repository has a branch of that name which the card did not make. */
export function afterBranchTaken(situation: Situation): WorkflowState {
  return onNewBranch(situation, situation.card.state.startCommit);
}

/** The card's work merged in a past that a restored board does not remember, so it has no branch. */
export function afterForgottenMerge({ card }: Situation): WorkflowState {
  const unset = { branch: undefined, startCommit: undefined, stackedOn: undefined };
  return { ...card.state, ...unset, mergeCommit: undefined, filer: undefined };
}

/** For a card that has just been moved to where rework is done. */
export function afterFeedback(situation: Situation): WorkflowState {
  const { card } = situation;
  const head = pullRequestOf(situation)?.head ?? pushedCommit(card);
  const state = isUnmerged(situation) ? onNewBranch(situation, head) : card.state;
  return { ...state, started: true };
}

/** For a card that has just been moved to where work is done. */
export function afterResuming(situation: Situation, savedCommit?: string): WorkflowState {
  return { ...onNewBranch(situation, savedCommit), started: true };
}

/**
 * For a card that is to merge into `base` from now on. Its work was judged against another branch,
 * so the verdicts and approvals so far no longer count, and nor do the pull request's present facts.
 */
export function afterBaseChange(situation: Situation, base: string): WorkflowState {
  const { state, rounds } = situation.card;
  if (!isUnmerged(situation)) return state;
  const present = pullRequestOf(situation)?.baseBranch;
  if (present === base) return { ...state, formerBase: undefined };
  return {
    ...state,
    formerBase: present,
    verdictsAfterRound: rounds.at(-1)?.number,
    approval: undefined,
    mergeCommit: undefined,
  };
}
