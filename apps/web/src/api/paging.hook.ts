import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';

export const LARGEST_PAGE = 500;

/** Options of useInfiniteQuery for any of the API's lists. */
export const paging = {
  pageParamKey: 'pageToken',
  getNextPageParam: (page: { nextPageToken: string }) => page.nextPageToken || undefined,
} as const;

export function useEveryPage(query: UseInfiniteQueryResult) {
  const { hasNextPage, isFetching, isError, fetchNextPage } = query;
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [hasNextPage, isFetching, isError, fetchNextPage]);
}
