import type { Destinations, GetDestinationsRequest } from '#contracts/board/v1/card_service';
import { Refusal } from '#refusal';
import type { Column } from '#workflow';
import type { BoardTransaction } from '../deciding/board-transaction.js';
import { type Hand, takeUp } from '../deciding/hand.js';
import type { OpenCard } from '../deciding/open-card.js';
import { admitByHand, checkOnBoard, checkParking, checkReturn } from './move-card.js';

/** Puts every column to the checks of a move. The card is never settled, so nothing is saved. */
export async function destinationsOf(
  board: BoardTransaction,
  hand: Hand,
  { card }: GetDestinationsRequest,
): Promise<Destinations> {
  const open = await takeUp(board, card, hand);
  const destinations = board.project.workflow.columns.map((to) => {
    try {
      check(open, hand, to);
      return { column: to.slug, refusal: undefined };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { column: to.slug, refusal: { reason: error.reason, message: error.message } };
    }
  });
  return { destinations };
}

function check(open: OpenCard, hand: Hand, to: Column): void {
  checkOnBoard(open);
  if (to.slug === open.card.drawnIn) return;
  if (to.role === 'blocked') checkParking(open, hand);
  else if (to.slug === open.card.column) checkReturn(open, hand);
  else admitByHand(open, hand, to);
}
