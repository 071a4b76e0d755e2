import type { MessageInitShape } from '@bufbuild/protobuf';
import { useInfiniteQuery, useQuery } from '@connectrpc/connect-query';
import { keepPreviousData } from '@tanstack/react-query';
import { useState } from 'react';
import {
  type BoardColumn,
  CardService,
  type CardFilterSchema,
} from '#browser-contracts/board/v1/card_service';
import { paging } from '../api/paging.hook.js';
import { useProject } from '../projects/project.hook.js';
import { BACKSTOP_MS } from '../projects/watch.hook.js';

/** A few screens of each column, so that reading the board costs the same however long they are. */
const FIRST_CARDS = 25;
const PAGE_SIZE = 100;

/** The fields of a request that choose its cards. */
export interface Filter {
  query?: string;
  filter?: MessageInitShape<typeof CardFilterSchema>;
}

export const choosesAll = ({ query, filter }: Filter) => !query && !filter;

export function useBoard(filter: Filter, enabled = true) {
  const { project } = useProject();
  return useQuery(
    CardService.method.getBoard,
    { ...filter, project: project.key, pageSize: FIRST_CARDS },
    { enabled, refetchInterval: BACKSTOP_MS, placeholderData: keepPreviousData },
  );
}

/** Once more is asked for, the column is read from its top: its first page's end keeps moving. */
export function useColumnCards(drawn: BoardColumn, filter: Filter) {
  const { project } = useProject();
  const [longer, setLonger] = useState(false);
  const list = useInfiniteQuery(
    CardService.method.listCards,
    { ...filter, project: project.key, column: drawn.slug, pageSize: PAGE_SIZE, pageToken: '' },
    { ...paging, enabled: longer, gcTime: 0 },
  );
  const pages = list.data?.pages;
  const more = pages ? list.hasNextPage : drawn.nextPageToken !== '';
  return {
    cards: pages?.flatMap((page) => page.cards) ?? drawn.cards,
    more,
    mayReadOn: more && !list.isFetching && !list.isError,
    readOn: () => (longer ? void list.fetchNextPage() : setLonger(true)),
  };
}
