import { usedUp } from '#workflow';
import type { BoardTransaction } from '../deciding/board-transaction.js';
import type { OpenCard } from '../deciding/open-card.js';
import { RoundEntity } from '../rounds/round.entity.js';
import { book, spendingOf } from './ledger.js';

/** Books what a card's rounds have newly reported. A budget that this uses up empties the queue. */
export async function charge(
  board: BoardTransaction,
  { card, situation }: OpenCard,
): Promise<void> {
  const { tx, project } = board;
  const before = card.spending;
  card.spending = spendingOf(card.rounds);
  await book(tx, project.key, before, card.spending);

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
