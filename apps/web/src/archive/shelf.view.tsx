import { useInfiniteQuery } from '@connectrpc/connect-query';
import { Stack, Text, Title } from '@mantine/core';
import { IconArchive, IconSearch } from '@tabler/icons-react';
import { keepPreviousData } from '@tanstack/react-query';
import { CardService } from '#browser-contracts/board/v1/card_service';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { paging } from '../api/paging.hook.js';
import { Empty, Unread } from '../design/empty.view.js';
import { MoreButton } from '../design/more.button.js';
import { RefusalNotice } from '../design/notice.view.js';
import { SteadyList } from '../design/steady.list.js';
import { useProject } from '../projects/project.context.js';
import { ShelvedRow } from './shelved.row.js';

const PAGE_SIZE = 50;

/** The cards of a deferred column, or with none given, those of the archive. */
export function Shelf({ column, query }: { column?: Column; query: string }) {
  const { project } = useProject();
  const where = column ? { column: column.slug } : { archived: true };
  const list = useInfiniteQuery(
    CardService.method.listCards,
    { project: project.key, ...where, query, pageSize: PAGE_SIZE, pageToken: '' },
    { ...paging, placeholderData: keepPreviousData },
  );
  const cards = list.data?.pages.flatMap((page) => page.cards);
  if (!cards) return <Unread what="The cards" error={list.error} />;
  return (
    <Stack component="section" aria-label={column?.name ?? 'Archived'} gap="xs">
      {column && <Title order={2}>{column.name}</Title>}
      <SteadyList items={cards} keyOf={({ key }) => key} nameOf={({ key }) => key}>
        {(card) => <ShelvedRow card={card} />}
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
    <Empty icon={IconSearch} title="No archived card matches">
      Try a key, or the beginnings of fewer words.
    </Empty>
  ) : (
    <Empty icon={IconArchive} title="The archive is empty">
      Finished cards come here after seven days. Archive one that will not be done from its page.
    </Empty>
  );
}
