import type { WorkflowState } from '../model/card.js';
import { has, isPast, isSideColumn } from '../model/columns.js';
import { type Actor, isApprover, type Move } from '../model/decision.js';
import { hasPlaybook, isVisiting, judgingColumn } from '../model/judging.js';
import { columnHere, type Situation } from '../model/situation.js';
import { pullRequestOf } from '../model/work.js';
import type { Column } from '../model/workflow.js';
import { afterResuming } from './branch.js';
import { afterPersonActed } from './controls.js';
import { filerAfter } from './judge.js';

export function manualMove(situation: Situation, by: Actor, to: Column): Move {
  return { from: columnHere(situation), to, by, cause: 'hand' };
}

function isRejection({ to, cause, rejects }: Move): boolean {
  return (
    !!rejects ||
    cause === 'rejection' ||
    cause === 'revert' ||
    (to.role === 'revision' && cause !== 'column_removed')
  );
}

/** The card's state after a move that the gates have passed. */
export function afterMove(situation: Situation, move: Move): WorkflowState {
  const { card } = situation;
  const { from, to, by, cause } = move;
  const rejected = isRejection(move);
  const visitOutcomes = { ...card.state.visitOutcomes };
  if (from) visitOutcomes[from.slug] = rejected ? 'rejected' : 'left';
  const approval = rejected ? undefined : approvalAfter(situation, move);
  if (cause === 'carry') return { ...card.state, visitOutcomes, approval };

  const byPerson = by.kind === 'person' && cause === 'hand';
  const before = byPerson ? afterPersonActed(card) : card.state;
  const { loop, messages, greenAfterRound, branchCount, mergeCommit, stopped, parkingNote } =
    before;
  const { branch, startCommit, stackedOn, formerBase, recheck } = before;
  // A merged card that leaves done starts its next work from the base branch.
  const reopened =
    has(from, 'done') && !has(to, 'done') && pullRequestOf(situation)?.state === 'merged';
  const state = {
    visit: card.state.visit + 1,
    origin: to.slug,
    started: rejected,
    sentBack: cause === 'sendback',
    filer: filerAfter(situation, move),
    judgedAgain: cause === 'new_commit',
    // Stop and a person's parking last until a person moves the card, or it is done.
    ...(!byPerson && !has(to, 'done') && { stopped, parkingNote }),
    messages,
    loop: {
      ...loop,
      rejections: loop.rejections + Number(rejected && !byPerson),
      sendbacks: loop.sendbacks + Number(cause === 'sendback'),
    },
    greenAfterRound,
    recheck,
    visitOutcomes,
    approval,
    rejection: before.rejection,
    mergeCommit: by.kind === 'board' && !rejected ? mergeCommit : undefined,
    branchCount,
    ...(!reopened && { branch, startCommit, stackedOn, formerBase }),
  };
  if (cause !== 'revert') return state;
  return afterResuming(
    { ...situation, card: { ...card, state } },
    situation.facts.shipment?.reworkCommit,
  );
}

/**
 * The approval names the commit with which the card passed its judging column. A later move does not
 * renew it, unless an approver makes it forward, so a commit that came in between cannot slip through.
 */
function approvalAfter(
  situation: Situation,
  { from, to, by, cause }: Move,
): WorkflowState['approval'] {
  const { workflow, card } = situation;
  if (!from || isSideColumn(to)) return undefined;
  const commit = pullRequestOf(situation)?.judgedCommit;
  const forward = isSideColumn(from) || isPast(workflow, to, from) || has(to, 'merges_pr');
  // Removing a column is no manual approval, since the editor has not looked at each card.
  if (isApprover(by) && forward) return { commit, byHand: cause === 'hand' };

  const judging = judgingColumn(situation);
  if (!judging || isVisiting(situation, judging)) return { commit, byHand: false };
  if (isPast(workflow, from, judging)) {
    return { commit: card.state.approval?.commit, byHand: false };
  }
  return hasPlaybook(situation, judging, 'review') ? undefined : { commit, byHand: false };
}
