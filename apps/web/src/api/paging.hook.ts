import type {
  DescMessage,
  DescMethodUnary,
  Message,
  MessageInitShape,
  MessageShape,
} from '@bufbuild/protobuf';
import type { GenMessage } from '@bufbuild/protobuf/codegenv2';
import { useInfiniteQuery } from '@connectrpc/connect-query';
import type { keepPreviousData } from '@tanstack/react-query';
import { useEffect } from 'react';

export const LARGEST_PAGE = 500;

type ListMethod = DescMethodUnary<
  GenMessage<Message & { pageToken: string }>,
  GenMessage<Message & { nextPageToken: string }>
>;

interface Options {
  enabled?: boolean;
  gcTime?: number;
  placeholderData?: typeof keepPreviousData;
  refetchInterval?: number | false;
  refetchOnWindowFocus?: boolean;
}

/** Reads the first page of any of the API's lists. `fetchNextPage` reads on. */
export function usePages<Input extends DescMessage, Output extends DescMessage>(
  method: DescMethodUnary<Input, Output>,
  input: MessageInitShape<Input>,
  options?: Options,
) {
  // The library cannot find the page token in a generic request, so it is given a concrete type.
  return useInfiniteQuery<
    ListMethod['input'],
    ListMethod['output'],
    'pageToken',
    MessageShape<Output>
  >(
    method as DescMethodUnary as ListMethod,
    { ...(input as object), pageToken: '' },
    {
      ...options,
      pageParamKey: 'pageToken',
      getNextPageParam: (page) => page.nextPageToken || undefined,
    },
  );
}

/** Reads a whole list, one page after another. */
export const useAllPages: typeof usePages = (method, input, options) => {
  const query = usePages(method, { ...input, pageSize: LARGEST_PAGE }, options);
  const { hasNextPage, isFetching, isError, fetchNextPage } = query;
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [hasNextPage, isFetching, isError, fetchNextPage]);
  return query;
};
