import type { Round } from '../model/card.js';
import type { Decision } from '../model/decision.js';
import type { Budgets, Situation, Spent } from '../model/situation.js';

export function spentBy(rounds: Pick<Round, 'usage'>[]): Spent {
  const sum = { tokens: 0, costUsd: 0 };
  for (const { usage } of rounds) {
    sum.tokens += (usage?.inputTokens ?? 0) + (usage?.outputTokens ?? 0);
    sum.costUsd += usage?.costUsd ?? 0;
  }
  return sum;
}

/** The day or month of UTC that `now` lies in. */
export function periodOf(period: Budgets['period'], now: Date): { start: Date; end: Date } {
  const [year, month, day] = [now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate()];
  const at = (count: number) =>
    new Date(period === 'day' ? Date.UTC(year, month, day + count) : Date.UTC(year, month + count));
  return { start: at(0), end: at(1) };
}

/** The budget that has been used up, in words. */
export function usedUp({ tokens, costUsd }: Spent, usd?: number, mostTokens?: number) {
  if (usd !== undefined && costUsd >= usd) return `$${usd.toFixed(2)}`;
  return mostTokens !== undefined && tokens >= mostTokens ? `${mostTokens} tokens` : undefined;
}

/**
 * No round starts once a budget is used up. A running round finishes, so its cost is not wasted.
 */
export function overBudget({ card, facts, now }: Situation): Decision | undefined {
  const { budgets } = facts.settings;
  if (!budgets) return undefined;
  const waiting = (message: string) => ({ reason: 'budget', park: 'budget', message }) as const;

  const ofCard = usedUp(spentBy(card.rounds), budgets.cardUsd, budgets.cardTokens);
  if (ofCard) {
    const message = `The card has used up its budget of ${ofCard}; an owner can raise it.`;
    return { kind: 'wait', waiting: waiting(message) };
  }
  const { projectUsd, projectTokens, period } = budgets;
  const ofProject = facts.projectSpent && usedUp(facts.projectSpent, projectUsd, projectTokens);
  if (!ofProject) return undefined;
  const message = `The project has used up its budget of ${ofProject} a ${period}; work goes on ${period === 'day' ? 'at midnight UTC' : 'next month'}, or when an owner raises it.`;
  return { kind: 'wait', waiting: waiting(message), lookAgainAt: periodOf(period, now).end };
}
