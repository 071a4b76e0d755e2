import { Refusal } from '#refusal';
import { standingOf } from '#workflow';
import type { BoardTransaction } from '../deciding/board-transaction.js';
import { type Hand, takeUp } from '../deciding/hand.js';
import { descendantsOf } from '../deciding/kin.js';
import type { OpenCard } from '../deciding/open-card.js';

export const isOpen = ({ card, situation }: OpenCard) =>
  standingOf(situation.workflow, card) === 'open';

/**
 * Changes the chosen descendants of a card. The deepest go first, so that each parent finds its
 * children changed already. One refusal undoes it all.
 */
export async function takeAlong(
  board: BoardTransaction,
  hand: Hand,
  parent: string,
  isChosen: (open: OpenCard) => boolean,
  change: (open: OpenCard) => unknown,
): Promise<void> {
  for (const { key } of (await descendantsOf(board.tx, parent)).reverse()) {
    const open = await takeUp(board, key, hand);
    if (!isChosen(open)) continue;
    try {
      await change(open);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(error.code, error.reason, `${key} cannot go along: ${error.message}`);
    }
    await board.settle(open);
  }
}
