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

/** A work round continues on the card's branch, or gets a new one if that has merged. */
export function beforeWorkRound(situation: Situation): WorkflowState {
  const { card } = situation;
  const pullRequest = pullRequestOf(situation);

  if (card.state.branch && pullRequest?.state !== 'merged') return card.state;
  const base = card.state.branch ? undefined : stackBase(situation);
  return { ...onNewBranch(situation, base?.finishedHead ?? undefined), stackedOn: base?.key };
}

/** Picks the next branch name, because the repository has a foreign branch of the present one. */
export function afterBranchTaken(situation: Situation): WorkflowState {
  return onNewBranch(situation, situation.card.state.startCommit);
}

/** Drops the branch of a card that merged after the backup from which the board was restored. */
export function afterForgottenMerge({ card }: Situation): WorkflowState {
  const unset = { branch: undefined, startCommit: undefined, stackedOn: undefined };
  return { ...card.state, ...unset, mergeCommit: undefined, filer: undefined };
}

/** Call this after moving the card to the revision column. Unmerged work gets a new branch. */
export function afterFeedback(situation: Situation): WorkflowState {
  const { card } = situation;
  const head = pullRequestOf(situation)?.head ?? pushedCommit(card);
  const state = isUnmerged(situation) ? onNewBranch(situation, head) : card.state;
  return { ...state, started: true };
}

/** Call this after moving the card to a work column. The new branch starts at the saved commit. */
export function afterResuming(situation: Situation, savedCommit?: string): WorkflowState {
  return { ...onNewBranch(situation, savedCommit), started: true };
}

/**
 * Changes the branch into which the card merges. Its work was judged against the old one, so the
 * verdicts, the approvals and the pull request's present facts no longer count.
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
