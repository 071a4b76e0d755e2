import type { ArchiveCardRequest, RestoreCardRequest } from '#contracts/board/v1/card_service';
import { columnHere, has, isAutoMergeColumn, isUnmerged, overWip } from '#workflow';
import type { BoardTransaction } from '../deciding/board-transaction.js';
import { type Hand, takeUp } from '../deciding/hand.js';
import type { OpenCard } from '../deciding/open-card.js';
import { forbidden, refusalOf } from '../refusals.js';
import { isOpen, takeAlong } from './descendants.js';

export async function archiveCard(
  board: BoardTransaction,
  hand: Hand,
  request: ArchiveCardRequest,
) {
  const archive = (open: OpenCard) => {
    const { card } = open;
    if (card.archived) return;
    Object.assign(card, { archived: true, version: card.version + 1 });
    card.course = { ...card.course, mergeCommit: undefined, archivedWith: request.card };
    open.record(hand.author, 'action', 'Archived the card.', { event: { type: 'card.archived' } });
  };
  if (request.withDescendants) await takeAlong(board, hand, request.card, isOpen, archive);
  const open = await takeUp(board, request.card, hand);
  archive(open);
  await board.settle(open);
}

/** Brings back the card, and those of its descendants that went to the archive together with it. */
export async function restoreCard(
  board: BoardTransaction,
  hand: Hand,
  request: RestoreCardRequest,
) {
  const { archived, course } = (await takeUp(board, request.card, hand)).card;
  if (!archived) return;
  const wentAlong = ({ card }: OpenCard) =>
    !!course.archivedWith && card.course.archivedWith === course.archivedWith;
  await takeAlong(board, hand, request.card, wentAlong, (each) => restore(each, hand, request));
  const open = await takeUp(board, request.card, hand);
  restore(open, hand, request);
  await board.settle(open);
}

function restore(open: OpenCard, hand: Hand, { overrideWip }: RestoreCardRequest): void {
  const { card, situation } = open;
  const to = columnHere(situation);
  const approver = hand.actor.kind === 'person' && hand.actor.approver;
  if (has(to, 'protected') && !approver) {
    throw forbidden(`${to.name} is protected: only an approver restores a card to it.`);
  }
  if (has(to, 'done') && isAutoMergeColumn(situation, to) && isUnmerged(situation) && !approver) {
    throw forbidden(`Cards in ${to.name} merge, so only an approver restores this one.`);
  }
  const refusal = overWip(situation, { to, by: hand.actor, cause: 'hand' });
  if (refusal && !(overrideWip && hand.actor.kind === 'person')) throw refusalOf(refusal);
  Object.assign(card, { archived: false, enteredAt: situation.now, version: card.version + 1 });
  // A plan that has been made would go straight back to the archive.
  card.course = { ...card.course, plan: false, archivedWith: undefined };
  open.record(
    hand.author,
    'action',
    `Restored the card${refusal ? ', overriding the WIP limit' : ''}.`,
    { event: { type: 'card.restored' } },
  );
}
