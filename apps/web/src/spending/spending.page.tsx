import { useQuery } from '@connectrpc/connect-query';
import { SimpleGrid, Stack, Text } from '@mantine/core';
import type { Spending } from '#browser-contracts/board/v1/card';
import { ProjectService } from '#browser-contracts/board/v1/project';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import design from '../design/design.module.css';
import { Heading } from '../design/layout.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { capitalised, costOf, countOf, tokensOf } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import { BudgetsForm } from './budgets.view.js';

export function SpendingPage() {
  const { project } = useProject();
  const { data, error } = useQuery(
    ProjectService.method.getSpending,
    { project: project.key },
    { refetchInterval: FALLBACK_POLL_MS },
  );
  return (
    <Stack gap="lg" maw={760}>
      <Heading title="Spending">As the agent programs report it. Days are those of UTC.</Heading>
      <RefusalNotice error={error} />
      {data && (
        <SimpleGrid cols={{ base: 1, xs: 3 }}>
          <Period name="Today" spending={data.today} />
          <Period name="This month" spending={data.thisMonth} />
          <Period name="In all" spending={data.total} />
        </SimpleGrid>
      )}
      <BudgetsForm used={data} />
    </Stack>
  );
}

function Period({ name, spending }: { name: string; spending?: Spending }) {
  return (
    <Stack component="section" aria-label={name} className={design.panel} p="md" gap={2}>
      <Text size="sm" c="dimmed">
        {name}
      </Text>
      <Text size="lg" fw={600}>
        {spending?.rounds ? capitalised(costOf(spending)) : 'No rounds'}
      </Text>
      {!!spending?.rounds && (
        <Text size="sm" c="dimmed">
          {countOf(spending.rounds, 'round')} · {tokensOf(spending)}
        </Text>
      )}
    </Stack>
  );
}
