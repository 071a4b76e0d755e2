import type { ArchiveCardRequest, RestoreCardRequest } from '#contracts/board/v1/card_service';
import { columnHere, has, isApprover, isAutoMergeColumn, isUnmerged, overWip } from '#workflow';
import type { LockedCard } from '../reconcile/locked-card.js';
import { type Command, loadCardAs, type Principal } from '../reconcile/principal.js';
import { forbidden, refusalOf } from '../requests/refusals.js';
import { changeDescendants, isOpen } from './descendants.js';

export const archiveCard: Command<ArchiveCardRequest> = async (board, principal, request) => {
  const archive = (locked: LockedCard) => {
    const { card } = locked;
    if (card.archived) return;
    Object.assign(card, { archived: true, version: card.version + 1 });
    card.state = { ...card.state, mergeCommit: undefined, archivedWith: request.card };
    locked.record(principal.author, 'action', 'Archived the card.', {
      event: { type: 'card.archived' },
    });
  };
  if (request.withDescendants)
    await changeDescendants(board, principal, request.card, isOpen, archive);
  const locked = await loadCardAs(board, request.card, principal);
  archive(locked);
  await board.reconcile(locked);
};

/** Brings back the card, and those of its descendants that went to the archive together with it. */
export const restoreCard: Command<RestoreCardRequest> = async (board, principal, request) => {
  const { archived, state } = (await loadCardAs(board, request.card, principal)).card;
  if (!archived) return;
  const archivedTogether = ({ card }: LockedCard) =>
    !!state.archivedWith && card.state.archivedWith === state.archivedWith;
  await changeDescendants(board, principal, request.card, archivedTogether, (each) =>
    restore(each, principal, request),
  );
  const locked = await loadCardAs(board, request.card, principal);
  restore(locked, principal, request);
  await board.reconcile(locked);
};

function restore(locked: LockedCard, principal: Principal, { overrideWip }: RestoreCardRequest) {
  const { card, situation } = locked;
  const to = columnHere(situation);
  const approver = isApprover(principal.actor);
  if (has(to, 'protected') && !approver) {
    throw forbidden(`${to.name} is protected: only an approver restores a card to it.`);
  }
  if (has(to, 'done') && isAutoMergeColumn(situation, to) && isUnmerged(situation) && !approver) {
    throw forbidden(`Cards in ${to.name} merge, so only an approver restores this one.`);
  }
  const refusal = overWip(situation, { to, by: principal.actor, cause: 'hand' });
  if (refusal && !(overrideWip && principal.actor.kind === 'person')) throw refusalOf(refusal);
  Object.assign(card, { archived: false, enteredAt: situation.now, version: card.version + 1 });
  // A planner's card that has finished would otherwise go straight back to the archive.
  card.state = { ...card.state, plan: false, archivedWith: undefined };
  const text = `Restored the card${refusal ? ', overriding the WIP limit' : ''}.`;
  locked.record(principal.author, 'action', text, { event: { type: 'card.restored' } });
}
