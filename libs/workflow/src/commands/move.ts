import type { WorkflowState } from '../model/card.js';
import { has, isPast, isSideColumn } from '../model/columns.js';
import type { Move } from '../model/decision.js';
import { hasPlaybook, isVisiting, judgingColumn } from '../model/judging.js';
import type { Situation } from '../model/situation.js';
import { pullRequestOf } from '../model/work.js';
import { afterResuming } from './branch.js';
import { afterPersonActed } from './controls.js';
import { filerAfter } from './judge.js';

function isRejection({ to, cause, rejects }: Move): boolean {
  return (
    !!rejects ||
    cause === 'rejection' ||
    cause === 'revert' ||
    (to.role === 'revision' && cause !== 'column_removed')
  );
}

/** The card's course once a move that the gates have passed is made. */
export function afterMove(situation: Situation, move: Move): WorkflowState {
  const { card } = situation;
  const { from, to, by, cause } = move;
  const rejected = isRejection(move);
  const visitOutcomes = { ...card.state.visitOutcomes };
  if (from) visitOutcomes[from.slug] = rejected ? 'rejected' : 'left';
  const approval = rejected ? undefined : approvalAfter(situation, move);
  if (cause === 'carry') return { ...card.state, visitOutcomes, approval };

  const byPerson = by.kind === 'person' && cause === 'hand';
  const { loop, messages, greenAfterRound, branchCount, mergeCommit, ...rest } = byPerson
    ? afterPersonActed(card)
    : card.state;
  // Work on a card that has left done after its merge starts afresh, from the base.
  const reopened =
    has(from, 'done') && !has(to, 'done') && pullRequestOf(situation)?.state === 'merged';
  const state = {
    visit: card.state.visit + 1,
    origin: to.slug,
    started: rejected,
    sentBack: cause === 'sendback',
    filer: filerAfter(situation, move),
    judgedAgain: cause === 'new_commit',
    // Only a person ends a Stop or a parking by hand, short of the card being done.
    ...(!byPerson && !has(to, 'done') && { stopped: rest.stopped, parkingNote: rest.parkingNote }),
    messages,
    loop: {
      ...loop,
      rejections: loop.rejections + Number(rejected && !byPerson),
      sendbacks: loop.sendbacks + Number(cause === 'sendback'),
    },
    greenAfterRound,
    visitOutcomes,
    approval,
    rejection: rest.rejection,
    mergeCommit: by.kind === 'board' && !rejected ? mergeCommit : undefined,
    branchCount,
    ...(!reopened && {
      branch: rest.branch,
      startCommit: rest.startCommit,
      stackedOn: rest.stackedOn,
      formerBase: rest.formerBase,
    }),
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
  // Whoever removes a column has not looked at each of its cards.
  if (by.kind === 'person' && by.approver && forward) return { commit, byHand: cause === 'hand' };

  const judging = judgingColumn(situation);
  if (!judging || isVisiting(situation, judging)) return { commit, byHand: false };
  if (isPast(workflow, from, judging)) {
    return { commit: card.state.approval?.commit, byHand: false };
  }
  return hasPlaybook(situation, judging, 'review') ? undefined : { commit, byHand: false };
}
