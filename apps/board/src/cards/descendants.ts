import { Refusal } from '#refusal';
import { statusOf } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import type { LockedCard } from '../reconcile/locked-card.js';
import { loadCardAs, type Principal } from '../reconcile/principal.js';
import { descendantsOf } from '../storage/relatives.js';

export const isOpen = ({ card, situation }: LockedCard) =>
  statusOf(situation.workflow, card) === 'open';

/**
 * Changes the chosen descendants of a card. The deepest go first, so that each parent finds its
 * children changed already. One refusal undoes it all.
 */
export async function changeDescendants(
  board: BoardTransaction,
  principal: Principal,
  parent: string,
  isChosen: (locked: LockedCard) => boolean,
  change: (locked: LockedCard) => unknown,
): Promise<void> {
  for (const { key } of (await descendantsOf(board.tx, parent)).reverse()) {
    const locked = await loadCardAs(board, key, principal);
    if (!isChosen(locked)) continue;
    try {
      await change(locked);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(error.code, error.reason, `${key} cannot go along: ${error.message}`);
    }
    await board.reconcile(locked);
  }
}
