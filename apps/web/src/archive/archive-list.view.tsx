import { Box, Button, Group, Stack, Text, Title } from '@mantine/core';
import { IconArchive, IconSearch } from '@tabler/icons-react';
import { keepPreviousData } from '@tanstack/react-query';
import type { Card } from '#browser-contracts/board/v1/card';
import { CardService } from '#browser-contracts/board/v1/card_service';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { usePages } from '../api/paging.hook.js';
import { restoreCard } from '../cards/card-commands.js';
import { CardLink, ColumnMark, TypeMark } from '../cards/card-marks.view.js';
import { MoveMenu } from '../cards/move-menu.view.js';
import { useCommand } from '../design/command.hook.js';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { MoreButton } from '../design/more.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import rows from '../design/rows.module.css';
import { SteadyList } from '../design/steady-list.view.js';
import { TimeAgo } from '../design/time.view.js';
import { useProject } from '../projects/project.hook.js';

const PAGE_SIZE = 50;

/** Lists the cards of a deferred column or, with no column, the archived cards. */
export function ArchiveList({ column, query }: { column?: Column; query: string }) {
  const { project } = useProject();
  const where = column ? { column: column.slug } : { archived: true };
  const list = usePages(
    CardService.method.listCards,
    { project: project.key, ...where, query, pageSize: PAGE_SIZE },
    { placeholderData: keepPreviousData },
  );
  const cards = list.data?.pages.flatMap((page) => page.cards);
  if (!cards) return <LoadingOrError what="The cards" error={list.error} />;
  return (
    <Stack component="section" aria-label={column?.name ?? 'Archived'} gap="xs">
      {column && <Title order={2}>{column.name}</Title>}
      <SteadyList items={cards} keyOf={({ key }) => key} nameOf={({ key }) => key}>
        {(card) => <ArchiveRow card={card} />}
      </SteadyList>
      {cards.length === 0 && <Nothing deferred={!!column} query={query} />}
      <RefusalNotice error={list.error} />
      <MoreButton list={list} />
    </Stack>
  );
}

function Nothing({ deferred, query }: { deferred: boolean; query: string }) {
  if (deferred) {
    return (
      <Text size="sm" c="dimmed">
        {query ? 'No card here matches.' : "Nothing yet. Defer a card with its page's Status."}
      </Text>
    );
  }
  return query ? (
    <EmptyState icon={IconSearch} title="No archived card matches">
      Try a key, or the beginnings of fewer words.
    </EmptyState>
  ) : (
    <EmptyState icon={IconArchive} title="The archive is empty">
      Finished cards come here after seven days. Archive one that will not be done from its page.
    </EmptyState>
  );
}

function ArchiveRow({ card }: { card: Card }) {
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
        {card.closeTime ? 'Closed' : 'Created'} <TimeAgo time={card.closeTime ?? card.createTime} />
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
