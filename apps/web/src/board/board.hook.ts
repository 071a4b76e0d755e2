import type { MessageInitShape } from '@bufbuild/protobuf';
import { useQuery } from '@connectrpc/connect-query';
import { keepPreviousData } from '@tanstack/react-query';
import { useState } from 'react';
import {
  type BoardColumn,
  type CardFilterSchema,
  CardService,
} from '#browser-contracts/board/v1/card_service';
import { usePages } from '../api/paging.hook.js';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import { useProject } from '../projects/project.hook.js';

/** The board loads only a few screens of each column, so that long columns cost no more. */
const FIRST_CARDS = 25;
const PAGE_SIZE = 100;

/** The fields of a request that filter its cards. */
export interface Filter {
  query?: string;
  filter?: MessageInitShape<typeof CardFilterSchema>;
}

export const isUnfiltered = ({ query, filter }: Filter) => !query && !filter;

export function useBoard(filter: Filter, enabled = true) {
  const { project } = useProject();
  return useQuery(
    CardService.method.getBoard,
    { ...filter, project: project.key, pageSize: FIRST_CARDS },
    { enabled, refetchInterval: FALLBACK_POLL_MS, placeholderData: keepPreviousData },
  );
}

/**
 * Returns a column's cards. Once more are wanted, the column is listed again from its top, because
 * the end of the board's first page keeps moving.
 */
export function useColumnCards(boardColumn: BoardColumn, filter: Filter) {
  const { project } = useProject();
  const [longer, setLonger] = useState(false);
  const list = usePages(
    CardService.method.listCards,
    { ...filter, project: project.key, column: boardColumn.slug, pageSize: PAGE_SIZE },
    { enabled: longer, gcTime: 0 },
  );
  const pages = list.data?.pages;
  const more = pages ? list.hasNextPage : boardColumn.nextPageToken !== '';
  return {
    cards: pages?.flatMap((page) => page.cards) ?? boardColumn.cards,
    more,
    canLoadMore: more && !list.isFetching && !list.isError,
    loadMore: () => (longer ? void list.fetchNextPage() : setLonger(true)),
  };
}
