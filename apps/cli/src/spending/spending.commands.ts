import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Budgets, ProjectServiceDefinition } from '#contracts/board/v1/project';
import { client } from '../api/client.js';
import { print } from '../terminal/output.js';
import { properties } from '../terminal/table.js';
import { budgetProperties, spendingText } from './spending.view.js';

const LIMITS = ['cardUsd', 'cardTokens', 'projectUsd', 'projectTokens'] as const;

/** In one country "1,000" is a thousand and "1.000" is one, and in the next it is the reverse. */
const GROUPED = /^[1-9]\d{0,2}([\s.,'’_]\d{3})+$/;

export type BudgetOptions = Partial<Record<(typeof LIMITS)[number], number | 'none'>> & {
  budgetPeriod?: string;
};

const projects = () => client(ProjectServiceDefinition);

export function addSpendingCommand(group: Command): void {
  group
    .command('spending <key>')
    .description("show the tokens and cost of a project's rounds, and its budgets")
    .action(async (project: string) => {
      const { budgets } = await projects().getProject({ project });
      print({ ...(await projects().getSpending({ project })), budgets }, (used) =>
        properties({
          'Today (UTC)': spendingText(used.today),
          'This month': spendingText(used.thisMonth),
          'In all': spendingText(used.total),
          ...budgetProperties(budgets),
        }),
      );
    });
}

export function withBudgets(command: Command): Command {
  const usd = limit(/^\d{1,9}(\.\d+)?$/, 'an amount such as 2.50');
  const tokens = limit(/^\d{1,15}$/, 'a whole number');
  const period = new Option('--budget-period <period>', "of the project's budgets, in UTC");
  return command
    .option('--card-usd <amount|none>', 'the budget of each card, in dollars', usd)
    .option('--card-tokens <n|none>', 'the budget of each card, in tokens', tokens)
    .option('--project-usd <amount|none>', "the project's budget a period, in dollars", usd)
    .option('--project-tokens <n|none>', "the project's budget a period, in tokens", tokens)
    .addOption(period.choices(['day', 'month']));
}

/** Budgets are saved together, so the rest are read first, with a version for optimistic locking. */
export async function changedBudgets(
  project: string,
  options: BudgetOptions,
): Promise<{ budgets?: Budgets; version?: number }> {
  const named = LIMITS.filter((name) => options[name] !== undefined);
  if (named.length === 0 && !options.budgetPeriod) return {};
  const { budgets: before, version } = await projects().getProject({ project });
  const budgets = { ...before, period: options.budgetPeriod ?? before?.period ?? '' };
  for (const name of named) budgets[name] = options[name] === 'none' ? undefined : options[name];
  return { budgets, version };
}

function limit(form: RegExp, expected: string) {
  return (text: string) => {
    if (text === 'none') return text;
    if (GROUPED.test(text)) {
      const plain = text.replace(/\D/g, '');
      throw new InvalidArgumentError(`it can be misread, so write thousands as ${plain}`);
    }
    if (form.test(text)) return Number(text);
    throw new InvalidArgumentError(`it must be ${expected}, or none`);
  };
}
