import { create } from '@bufbuild/protobuf';
import { Fieldset, NumberInput, Progress, Select, SimpleGrid, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import {
  type Budgets,
  BudgetsSchema,
  type GetSpendingResponse,
} from '#browser-contracts/board/v1/project';
import { useCommand } from '../api/command.hook.js';
import { projects } from '../api/rpc.client.js';
import design from '../design/design.module.css';
import { submitting } from '../design/form.events.js';
import { RefusalNotice } from '../design/notice.view.js';
import { useProject } from '../projects/project.context.js';
import { SaveRow } from '../settings/save.view.js';
import { Heading } from '../settings/heading.view.js';
import { costOf, tokensOf } from './spending.words.js';

const LIMITS = ['cardUsd', 'cardTokens', 'projectUsd', 'projectTokens'] as const;
type Limit = (typeof LIMITS)[number];

const PERIODS = [
  { value: 'day', label: 'A day' },
  { value: 'month', label: 'A month' },
];

export function BudgetsForm({ used }: { used?: GetSpendingResponse }) {
  const { project, is } = useProject();
  // As typed: "0." is on its way to a number, and must stay as it is.
  const [typed, setTyped] = useState<
    Partial<Record<Limit, string | number>> & { period?: string }
  >();
  const period = typed?.period ?? (project.budgets?.period || 'month');
  const budgets: Budgets = create(BudgetsSchema, { period });
  const textOf = (limit: Limit) => typed?.[limit] ?? project.budgets?.[limit] ?? '';
  for (const limit of LIMITS) if (textOf(limit) !== '') budgets[limit] = Number(textOf(limit));

  const save = useCommand(() =>
    projects.updateProject({
      project: project.key,
      settings: { budgets },
      updateMask: { paths: ['budgets'] },
      version: project.version,
    }),
  );
  const submit = () => save.mutate(undefined, { onSuccess: () => setTyped(undefined) });
  const field = (limit: Limit, label: string) => (
    <NumberInput
      label={label}
      placeholder="Unlimited"
      hideControls
      thousandSeparator=","
      allowNegative={false}
      allowDecimal={limit.endsWith('Usd')}
      value={textOf(limit)}
      onChange={(value) => setTyped({ ...typed, [limit]: value })}
    />
  );
  const spent = period === 'day' ? used?.today : used?.thisMonth;

  return (
    <form {...submitting(submit)}>
      <Fieldset variant="unstyled" m={0} disabled={!is('owner')}>
        <Stack className={design.panel} p="lg">
          <Heading title="Budgets" minor>
            Once one is used up, cards are parked before their next round. A round of unknown cost
            counts only toward a budget in tokens.
          </Heading>
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            {field('cardUsd', 'Dollars a card')}
            {field('cardTokens', 'Tokens a card')}
            <div>
              {field('projectUsd', `Dollars a ${period}`)}
              {spent && (
                <Used amount={spent.costUsd} of={budgets.projectUsd} text={costOf(spent)} />
              )}
            </div>
            <div>
              {field('projectTokens', `Tokens a ${period}`)}
              {spent && (
                <Used amount={spent.tokens} of={budgets.projectTokens} text={tokensOf(spent)} />
              )}
            </div>
            <Select
              label="The project's period"
              data={PERIODS}
              allowDeselect={false}
              value={period}
              onChange={(value) => setTyped({ ...typed, period: value ?? period })}
            />
          </SimpleGrid>
          <RefusalNotice error={save.error} />
          <SaveRow changed={!!typed} save={save} />
        </Stack>
      </Fieldset>
    </form>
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
