import type { Budgets as BudgetsMessage } from '#contracts/board/v1/project';
import type { Budgets } from '#workflow';
import { readChoice } from '../requests/input.js';
import { invalid } from '../requests/refusals.js';

export function readBudgets(given: BudgetsMessage | undefined): Budgets {
  const { period = '', ...amounts } = given ?? {};
  const wrong = Object.values<number | undefined>(amounts).find(
    (amount) => amount !== undefined && !(amount >= 0 && Number.isFinite(amount)),
  );
  if (wrong !== undefined) throw invalid(`A budget is a number from 0 up, not ${wrong}.`);
  return { ...amounts, period: readChoice(period || 'month', 'period', ['day', 'month']) };
}
