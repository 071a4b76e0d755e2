import { Box, Button, Group, Text } from '@mantine/core';
import type { Card } from '#browser-contracts/board/v1/card';
import { useCommand } from '../api/command.hook.js';
import { restoreCard } from '../cards/card.commands.js';
import { CardLink } from '../cards/card.link.js';
import { TypeMark } from '../cards/card.marks.js';
import { ColumnMark } from '../cards/column.mark.js';
import { MoveMenu } from '../cards/move.menu.js';
import { Ago } from '../design/time.view.js';
import { useProject } from '../projects/project.context.js';
import rows from '../design/rows.module.css';

export function ShelvedRow({ card }: { card: Card }) {
  const { columnOf, is } = useProject();
  const restore = useCommand(restoreCard, `${card.key} was not restored`);
  return (
    <>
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
            {columnOf(card.column)?.name}
          </Text>
        </Group>
      )}
      {is('member') && card.archived && (
        <Button variant="default" loading={restore.isPending} onClick={() => restore.mutate(card)}>
          Restore
        </Button>
      )}
      {is('member') && !card.archived && <MoveMenu card={card} />}
    </>
  );
}
