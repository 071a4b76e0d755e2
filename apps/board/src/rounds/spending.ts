import { usedUp } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import type { LockedCard } from '../reconcile/locked-card.js';
import { addToLedger, spendingOf } from '../storage/ledger.js';
import { RoundEntity } from '../storage/round.entity.js';

/** Books what a card's rounds have newly reported. A budget that this uses up empties the queue. */
export async function recordSpending(
  board: BoardTransaction,
  { card, situation }: LockedCard,
): Promise<void> {
  const { tx, project } = board;
  const before = card.spending;
  card.spending = spendingOf(card.rounds);
  await addToLedger(tx, project.key, before, card.spending);

  const spent = situation.facts.projectSpent;
  if (!spent) return;
  const isUsedUp = () => usedUp(spent, project.budgets.projectUsd, project.budgets.projectTokens);
  if (isUsedUp()) return;
  spent.tokens += card.spending.tokens - before.tokens;
  spent.costUsd += card.spending.costUsd - before.costUsd;
  if (!isUsedUp()) return;
  const queued = await tx.findBy(RoundEntity, {
    project: project.key,
    settled: false,
    phase: 'queued',
  });
  board.reconsider(queued.map((round) => round.card));
}
