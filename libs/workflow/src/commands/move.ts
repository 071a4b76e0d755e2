import type { Course } from '../model/card.js';
import { has, isPast, isSiding, withRole } from '../model/columns.js';
import type { Move } from '../model/decision.js';
import type { Situation } from '../model/situation.js';
import { pullRequestOf } from '../model/work.js';
import { afterPersonActed } from './steer.js';

export function isRejection({ to, cause }: Move): boolean {
  return cause === 'rejection' || (to.role === 'revision' && cause !== 'column_removed');
}

/** The card's course once a move that the gates have passed is made. */
export function afterMove(situation: Situation, move: Move): Course {
  const { card } = situation;
  const { from, to, by, cause } = move;
  const rejected = isRejection(move);
  const visits = { ...card.course.visits };
  if (from) visits[from.slug] = rejected ? 'rejected' : 'left';
  const approval = approvalAfter(situation, move);
  if (cause === 'carry') return { ...card.course, visits, approval };

  const byPerson = by.kind === 'person' && cause === 'hand';
  const { loop, messages, greenAfterRound, branchCount, mergeCommit, ...rest } = byPerson
    ? afterPersonActed(card)
    : card.course;
  // Work on a card that has left done after its merge starts afresh, from the base.
  const reopened =
    has(from, 'done') && !has(to, 'done') && pullRequestOf(situation)?.state === 'merged';
  return {
    stint: card.course.stint + 1,
    origin: to.slug,
    started: rejected,
    sentBack: cause === 'sendback',
    // Only a person ends a Stop or a parking by hand, short of the card being done.
    ...(!byPerson && !has(to, 'done') && { stopped: rest.stopped, held: rest.held }),
    messages,
    loop: {
      ...loop,
      rejections: loop.rejections + Number(rejected && !byPerson),
      sendbacks: loop.sendbacks + Number(cause === 'sendback'),
    },
    greenAfterRound,
    visits,
    approval,
    mergeCommit: by.kind === 'board' && !rejected ? mergeCommit : undefined,
    branchCount,
    ...(!reopened && { branch: rest.branch, startCommit: rest.startCommit }),
  };
}

/**
 * The approval names the commit with which the card passed the review column. A later move does not
 * renew it, unless an approver makes it, so a commit that came in between cannot slip through.
 */
function approvalAfter(situation: Situation, { from, to, by }: Move): Course['approval'] {
  const { workflow, card } = situation;
  const review = withRole(workflow, 'review');
  const commit = pullRequestOf(situation)?.judgedCommit;
  if (by.kind === 'person' && by.approver) return { commit, byHand: true };
  if (isSiding(to)) return undefined;
  const cameFromPast = from && isPast(workflow, from, review);
  if (cameFromPast) return { commit: card.course.approval?.commit, byHand: false };
  return { commit, byHand: false };
}
