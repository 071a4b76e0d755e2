import { Group, Stack, Text, Title } from '@mantine/core';
import { IconRobot } from '@tabler/icons-react';
import { ColumnMark } from '../../cards/card-marks.view.js';
import { EmptyState } from '../../design/empty-state.view.js';
import { useWorkflow } from '../workflow.hook.js';
import { NewPlaybookButton, PlaybookList } from './playbook-list.view.js';

export function PlaybooksPage() {
  const { columns, playbooks } = useWorkflow();
  if (playbooks.length === 0) {
    return (
      <EmptyState icon={IconRobot} title="No agent starts by itself" action={<NewPlaybookButton />}>
        A playbook subscribes an agent to a column.
      </EmptyState>
    );
  }
  return (
    <Stack>
      <Group justify="space-between" gap="xs">
        <Text size="sm" c="dimmed" flex="1 1 260px">
          Where several could take a card to a working column, its assignee does, or else the first
          listed.
        </Text>
        <NewPlaybookButton />
      </Group>
      {columns.map(({ slug, name }) => {
        const starting = playbooks.filter(({ from }) => from === slug);
        if (starting.length === 0) return null;
        return (
          <Stack key={slug} component="section" aria-label={name} gap={6}>
            <Group gap={8} px={2}>
              <ColumnMark slug={slug} />
              <Title order={3}>{name}</Title>
            </Group>
            <PlaybookList playbooks={starting} />
          </Stack>
        );
      })}
    </Stack>
  );
}
