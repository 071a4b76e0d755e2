import { Progress, Select, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import type { GetSpendingResponse, Project } from '#browser-contracts/board/v1/project';
import design from '../design/design.module.css';
import { Heading } from '../design/layout.view.js';
import { numberCheck, numberIn, textOf } from '../design/numbers.js';
import { costOf, tokensOf } from '../design/words.js';
import { OwnerForm, SaveBar } from '../forms/save-bar.view.js';
import { projectStorage, useSettingsForm } from '../forms/settings-form.hook.js';
import { useProject } from '../projects/project.hook.js';

const LABELS = {
  cardUsd: 'Dollars a card',
  cardTokens: 'Tokens a card',
  projectUsd: "The project's dollars",
  projectTokens: "The project's tokens",
  period: "The project's period",
};
type Values = Record<keyof typeof LABELS, string>;

const [DOLLARS, TOKENS] = [numberCheck(), numberCheck({ whole: true })];
const CHECKS = { cardUsd: DOLLARS, cardTokens: TOKENS, projectUsd: DOLLARS, projectTokens: TOKENS };

const PERIODS = [
  { value: 'day', label: 'A day' },
  { value: 'month', label: 'A month' },
];

const valuesOf = ({ budgets }: Project): Values => ({
  cardUsd: textOf(budgets?.cardUsd),
  cardTokens: textOf(budgets?.cardTokens),
  projectUsd: textOf(budgets?.projectUsd),
  projectTokens: textOf(budgets?.projectTokens),
  period: budgets?.period || 'month',
});

/** The board takes the budgets as one setting, so those that were not changed are sent as they are. */
function settingsOf(change: Partial<Values>, present: Project) {
  const { period, ...limits } = { ...valuesOf(present), ...change };
  const amounts = Object.entries(limits).map(([limit, text]) => [limit, numberIn(text)] as const);
  return { budgets: { period, ...Object.fromEntries(amounts) } };
}

export function BudgetsForm({ used }: { used?: GetSpendingResponse }) {
  const { project } = useProject();
  const form = useSettingsForm<Project, Values>({
    name: `${project.key}.budgets`,
    labels: LABELS,
    valuesOf,
    checks: CHECKS,
    ...projectStorage(project, settingsOf),
  });
  const { period } = form.values;
  const field = (limit: keyof typeof CHECKS, label = LABELS[limit]) => (
    <TextInput {...form.text(limit)} label={label} placeholder="Unlimited" inputMode="decimal" />
  );
  // The bars show the saved budgets, not the values that are being typed.
  const { budgets } = project;
  const spent = budgets?.period === 'day' ? used?.today : used?.thisMonth;

  return (
    <OwnerForm form={form}>
      <Stack className={design.panel} p="lg">
        <Heading title="Budgets" minor>
          Once one is used up, cards are parked before their next round. A round of unknown cost
          counts only toward a budget in tokens.
        </Heading>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          {field('cardUsd')}
          {field('cardTokens')}
          <div>
            {field('projectUsd', `Dollars a ${period}`)}
            {spent && <Used amount={spent.costUsd} of={budgets?.projectUsd} text={costOf(spent)} />}
          </div>
          <div>
            {field('projectTokens', `Tokens a ${period}`)}
            {spent && (
              <Used amount={spent.tokens} of={budgets?.projectTokens} text={tokensOf(spent)} />
            )}
          </div>
          <Select {...form.field('period')} data={PERIODS} allowDeselect={false} />
        </SimpleGrid>
        <SaveBar form={form} />
      </Stack>
    </OwnerForm>
  );
}

function Used({ amount, of: limit, text }: { amount: number; of?: number; text: string }) {
  if (limit === undefined) return null;
  const usedUp = amount >= limit;
  return (
    <Stack gap={4} mt="xs">
      <Progress
        aria-label="Share of the budget used"
        value={usedUp ? 100 : (100 * amount) / limit}
        color={usedUp ? 'red' : undefined}
      />
      <Text size="xs" c="dimmed">
        {usedUp ? 'Used up' : 'Used so far'}: {text}
      </Text>
    </Stack>
  );
}
