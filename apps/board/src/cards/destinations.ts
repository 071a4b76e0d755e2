import type { Destinations, GetDestinationsRequest } from '#contracts/board/v1/card_service';
import { Refusal } from '#refusal';
import type { Column } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import type { LockedCard } from '../reconcile/locked-card.js';
import { loadCardAs, type Principal } from '../reconcile/principal.js';
import { checkManualMove, checkOnBoard, checkParking, checkReturn } from './move-card.js';

/** Puts every column to the checks of a move. The card is never settled, so nothing is saved. */
export async function destinationsOf(
  board: BoardTransaction,
  principal: Principal,
  { card }: GetDestinationsRequest,
): Promise<Destinations> {
  const locked = await loadCardAs(board, card, principal);
  const destinations = board.project.workflow.columns.map((to) => {
    try {
      check(locked, principal, to);
      return { column: to.slug, refusal: undefined };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { column: to.slug, refusal: { reason: error.reason, message: error.message } };
    }
  });
  return { destinations };
}

function check(locked: LockedCard, principal: Principal, to: Column): void {
  checkOnBoard(locked);
  if (to.slug === locked.card.drawnIn) return;
  if (to.role === 'blocked') checkParking(locked, principal);
  else if (to.slug === locked.card.column) checkReturn(locked, principal);
  else checkManualMove(locked, principal, to);
}
