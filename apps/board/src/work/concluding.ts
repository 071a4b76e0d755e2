import type {
  AcceptCardRequest,
  MergeCardRequest,
  RequestChangesRequest,
  ResumeSavedWorkRequest,
  SendFeedbackRequest,
} from '#contracts/board/v1/card_service';
import { Refusal } from '#refusal';
import {
  afterFeedback,
  afterMergePressed,
  afterResuming,
  type Column,
  columnHere,
  firstDoneColumn,
  has,
  isLive,
  isUnmerged,
  playbooksIn,
  pullRequestOf,
  revisionColumn,
  warningsFor,
} from '#workflow';
import { readRequestId, readText } from '../cards/fields.js';
import { admitByHand, moveByHand } from '../cards/move-card.js';
import { HistoryEntity } from '../conversation/history.entity.js';
import type { BoardTransaction } from '../deciding/board-transaction.js';
import { type Hand, takeUp } from '../deciding/hand.js';
import { checkConfirmed, forbidden, invalid, refusalOf } from '../refusals.js';
import { checkMayStartWork, checkPossible } from './steering.js';

export async function mergeCard(
  board: BoardTransaction,
  hand: Hand,
  request: MergeCardRequest,
  drafts: string[],
) {
  if (hand.actor.kind !== 'person' || !hand.actor.approver) {
    throw forbidden('Only an approver merges a card; ask one.');
  }
  const open = await takeUp(board, request.card, hand);
  const { card, situation } = open;
  const judged = pullRequestOf(situation)?.judgedCommit;
  if (request.commit && judged && !judged.startsWith(request.commit)) {
    const sentence = `${card.key} has a newer commit than the one you saw; look at it, then merge again.`;
    throw new Refusal('ABORTED', 'STALE_VERSION', sentence);
  }
  // A second click, or a retry, finds what it asked for.
  if (judged && card.course.mergeCommit === judged) return;
  checkPossible('merge', open);
  checkConfirmed(request.confirmed, [...warningsFor(situation, hand.author.name), ...drafts]);
  card.course = afterMergePressed(situation);
  open.judge(hand.author, 'approve');
  open.record(hand.author, 'action', `Approved ${judged?.slice(0, 7)} for merging.`);
  await board.settle(open);
}

export async function acceptCard(
  board: BoardTransaction,
  hand: Hand,
  request: AcceptCardRequest,
  drafts: string[],
) {
  const open = await takeUp(board, request.card, hand);
  const { card, situation } = open;
  if (has(columnHere(situation), 'done')) return;
  if (card.archived) checkPossible('accept', open);
  if (isUnmerged(situation)) {
    if (request.merge) return mergeCard(board, hand, request, drafts);
    if (request.merge === undefined) {
      const message = `${card.key} has an open pull request; say whether to merge it.`;
      throw refusalOf({ reason: 'open_pull_request', message });
    }
  }
  const move = admitByHand(open, hand, firstDoneColumn(situation.workflow) as Column);
  checkConfirmed(request.confirmed, [...warningsFor(situation, hand.author.name), ...drafts]);
  await open.move(move, hand.author);
  await board.settle(open);
}

export async function sendFeedback(
  board: BoardTransaction,
  hand: Hand,
  request: SendFeedbackRequest,
) {
  checkMayStartWork(hand);
  const text = readText(request.text, 'Feedback', { required: true });
  const open = await takeUp(board, request.card, hand);
  checkPossible('feedback', open);
  open.record(hand.author, 'comment', text);
  await moveByHand(open, hand, revisionColumn(open.situation.workflow) as Column);
  open.card.course = afterFeedback(open.situation);
  await board.settle(open);
}

export async function requestChanges(
  board: BoardTransaction,
  hand: Hand,
  request: RequestChangesRequest,
) {
  const text = readText(request.text, 'A review', { required: true });
  const requestId = readRequestId(hand.id, request.requestId);
  if (requestId && (await board.tx.existsBy(HistoryEntity, { card: request.card, requestId })))
    return;
  const open = await takeUp(board, request.card, hand);
  checkPossible('request_changes', open);
  open.record(hand.author, 'comment', text, { requestId });
  await moveByHand(open, hand, revisionColumn(open.situation.workflow) as Column, {
    rejects: true,
  });
  await board.settle(open);
}

export async function resumeSavedWork(
  board: BoardTransaction,
  hand: Hand,
  request: ResumeSavedWorkRequest,
) {
  if (!/^[0-9a-f]{40}$/.test(request.commit))
    throw invalid('Name saved work by its whole commit id.');
  const open = await takeUp(board, request.card, hand);
  const { card, situation } = open;
  const to = revisionColumn(situation.workflow);
  if (!to || card.archived || card.rounds.some(isLive)) {
    const message = `${card.key} cannot take up saved work while it is archived or an agent is at work on it; restore or stop it first.`;
    throw refusalOf({ reason: 'running', message });
  }
  open.record(hand.author, 'action', `Took up the saved work ${request.commit.slice(0, 7)}.`);
  const here = columnHere(situation);
  const worksHere = playbooksIn(situation.workflow, here, card.type).some(
    ({ kind }) => kind === 'work',
  );
  await moveByHand(open, hand, worksHere ? here : to);
  card.course = afterResuming(situation, request.commit);
  await board.settle(open);
}
