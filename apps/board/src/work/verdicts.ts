import type * as api from '#contracts/board/v1/card_service';
import { checkConfirmed, Refusal } from '#refusal';
import {
  afterFeedback,
  afterMergePressed,
  afterResuming,
  type Column,
  columnHere,
  firstDoneColumn,
  has,
  isApprover,
  isLive,
  isUnmerged,
  playbooksIn,
  pullRequestOf,
  revisionColumn,
  warningsFor,
} from '#workflow';
import type { WithDrafts } from '../cards/drafts.service.js';
import { checkManualMove, moveManually } from '../cards/move-card.js';
import type { LockedCard } from '../reconcile/locked-card.js';
import { type Command, loadCardAs, type Principal } from '../reconcile/principal.js';
import { readRequestId, readText } from '../requests/input.js';
import { forbidden, invalid, refusalOf } from '../requests/refusals.js';
import { HistoryEntity } from '../storage/history.entity.js';
import { checkMayStartWork, checkPossible } from './controls.js';

type Merge = WithDrafts<api.MergeCardRequest>;
type Accept = WithDrafts<api.AcceptCardRequest>;

export const mergeCard: Command<Merge> = async (board, principal, request) => {
  if (!isApprover(principal.actor)) throw forbidden('Only an approver merges a card; ask one.');
  const locked = await loadCardAs(board, request.card, principal);
  const { card, situation } = locked;
  const judged = pullRequestOf(situation)?.judgedCommit;
  if (request.commit && judged && !judged.startsWith(request.commit)) {
    const sentence = `${card.key} has a newer commit than the one you saw; look at it, then merge again.`;
    throw new Refusal('ABORTED', 'STALE_VERSION', sentence);
  }
  // The command is idempotent: a second click or a retry changes nothing.
  if (judged && card.state.mergeCommit === judged) return;
  checkPossible('merge', locked);
  checkWarnings(locked, principal, request);
  card.state = afterMergePressed(situation);
  locked.judge(principal.author, 'approve');
  locked.record(principal.author, 'action', `Approved ${judged?.slice(0, 7)} for merging.`);
  await board.reconcile(locked);
};

export const acceptCard: Command<Accept> = async (board, principal, request) => {
  const locked = await loadCardAs(board, request.card, principal);
  const { card, situation } = locked;
  if (has(columnHere(situation), 'done')) return;
  if (card.archived) checkPossible('accept', locked);
  if (isUnmerged(situation)) {
    if (request.merge) return mergeCard(board, principal, request);
    if (request.merge === undefined) {
      const message = `${card.key} has an open pull request; say whether to merge it.`;
      throw refusalOf({ reason: 'open_pull_request', message });
    }
  }
  const move = checkManualMove(locked, principal, firstDoneColumn(situation.workflow) as Column);
  checkWarnings(locked, principal, request);
  await locked.move(move, principal.author);
  await board.reconcile(locked);
};

export const sendFeedback: Command<api.SendFeedbackRequest> = async (board, principal, request) => {
  checkMayStartWork(principal);
  const text = readText(request.text, 'Feedback', { required: true });
  const locked = await loadCardAs(board, request.card, principal);
  checkPossible('feedback', locked);
  locked.record(principal.author, 'comment', text);
  await moveManually(locked, principal, revisionColumn(locked.situation.workflow) as Column);
  locked.card.state = afterFeedback(locked.situation);
  await board.reconcile(locked);
};

export const requestChanges: Command<api.RequestChangesRequest> = async (
  board,
  principal,
  request,
) => {
  const text = readText(request.text, 'A review', { required: true });
  const requestId = readRequestId(principal.id, request.requestId);
  if (requestId && (await board.tx.existsBy(HistoryEntity, { card: request.card, requestId })))
    return;
  const locked = await loadCardAs(board, request.card, principal);
  checkPossible('request_changes', locked);
  locked.record(principal.author, 'comment', text, { requestId });
  await moveManually(locked, principal, revisionColumn(locked.situation.workflow) as Column, {
    rejects: true,
  });
  await board.reconcile(locked);
};

export const resumeSavedWork: Command<api.ResumeSavedWorkRequest> = async (
  board,
  principal,
  request,
) => {
  if (!/^[0-9a-f]{40}$/.test(request.commit))
    throw invalid('Name saved work by its whole commit id.');
  const locked = await loadCardAs(board, request.card, principal);
  const { card, situation } = locked;
  const to = revisionColumn(situation.workflow);
  if (!to || card.archived || card.rounds.some(isLive)) {
    const message = `${card.key} cannot take up saved work while it is archived or an agent is at work on it; restore or stop it first.`;
    throw refusalOf({ reason: 'running', message });
  }
  const text = `Took up the saved work ${request.commit.slice(0, 7)}.`;
  locked.record(principal.author, 'action', text);
  const here = columnHere(situation);
  const worksHere = playbooksIn(situation.workflow, here, card.type).some(
    ({ kind }) => kind === 'work',
  );
  await moveManually(locked, principal, worksHere ? here : to);
  card.state = afterResuming(situation, request.commit);
  await board.reconcile(locked);
};

function checkWarnings({ situation }: LockedCard, { author }: Principal, request: Merge | Accept) {
  checkConfirmed(request.confirmed, [...warningsFor(situation, author.name), ...request.drafts]);
}
