import type { Spending } from '#contracts/board/v1/card';
import type { Budgets } from '#contracts/board/v1/project';
import { plural } from '../terminal/text.js';

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? 'under $0.01' : `$${amount.toFixed(2)}`;
}

export const tokenCount = (count: number) => `${count.toLocaleString('en')} tokens`;

/** A figure that no agent program has reported is shown as unknown, never as zero. */
export function spendingText(spending: Spending | undefined): string {
  if (!spending?.rounds) return 'no rounds';
  const { rounds, tokens } = spending;
  const used = tokens > 0 ? tokenCount(tokens) : 'tokens unknown';
  return `${plural(rounds, 'round')}, ${used}, ${costText(spending)}`;
}

function costText({ rounds, costUsd, roundsOfUnknownCost: unknown }: Spending): string {
  if (unknown === rounds) return 'cost unknown';
  return (
    dollars(costUsd) + (unknown > 0 ? ` plus ${plural(unknown, 'round')} of unknown cost` : '')
  );
}

export function budgetProperties(budgets: Budgets | undefined) {
  const limits = (usd?: number, tokens?: number) =>
    [usd !== undefined && dollars(usd), tokens !== undefined && tokenCount(tokens)]
      .filter(Boolean)
      .join(' or ');
  return {
    'Budget a card': limits(budgets?.cardUsd, budgets?.cardTokens),
    [`Budget a ${budgets?.period || 'month'}`]: limits(budgets?.projectUsd, budgets?.projectTokens),
  };
}
