import { Box, Button, Group, Menu, Text } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import type { Card } from '#browser-contracts/board/v1/card';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { useCommand } from '../api/command.hook.js';
import { moveCard, restoreCard } from '../cards/card.commands.js';
import { CardLink } from '../cards/card.link.js';
import { TypeMark } from '../cards/card.marks.js';
import { ColumnMark } from '../cards/column.mark.js';
import { RefusalNotice } from '../design/notice.view.js';
import { Ago } from '../design/time.view.js';
import { useProject } from '../projects/project.context.js';
import rows from '../settings/rows.module.css';

export function ShelvedRow({ card }: { card: Card }) {
  const { workflow, columnOf, is } = useProject();
  const bringBack = useCommand((to: Column | undefined) =>
    to ? moveCard(card, to) : restoreCard(card),
  );
  const column = columnOf(card.column);
  const allowed = workflow.columns.filter(
    ({ slug }) => slug !== card.column && (!column?.moves.length || column.moves.includes(slug)),
  );
  const button = { variant: 'default', loading: bringBack.isPending };
  return (
    <li aria-label={card.key}>
      <TypeMark type={card.type} />
      <Text span inherit c="dimmed" miw={64}>
        {card.key}
      </Text>
      <Box flex="1 1 200px">
        <CardLink card={card.key} className={rows.opener}>
          <bdi>{card.title}</bdi>
        </CardLink>
      </Box>
      <Text span size="xs" c="dimmed">
        {card.closeTime ? 'Closed' : 'Created'} <Ago time={card.closeTime ?? card.createTime} />
      </Text>
      {card.archived && (
        <Group gap={6} w={120} wrap="nowrap">
          <ColumnMark slug={card.column} />
          <Text span size="xs" c="dimmed" truncate>
            {column?.name}
          </Text>
        </Group>
      )}
      {is('member') && card.archived && (
        <Button {...button} onClick={() => bringBack.mutate(undefined)}>
          Restore
        </Button>
      )}
      {is('member') && !card.archived && (
        <Menu>
          <Menu.Target>
            <Button {...button} rightSection={<IconChevronDown size={14} />}>
              Move to
            </Button>
          </Menu.Target>
          <Menu.Dropdown mah="50vh" style={{ overflowY: 'auto' }}>
            {allowed.map((to) => (
              <Menu.Item
                key={to.slug}
                leftSection={<ColumnMark slug={to.slug} />}
                onClick={() => bringBack.mutate(to)}
              >
                {to.name}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
      <RefusalNotice error={bringBack.error} />
    </li>
  );
}
