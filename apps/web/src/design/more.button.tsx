import { Button } from '@mantine/core';
import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';

/** Reads a list's next page, if it has one. */
export function MoreButton({
  list,
  children = 'Show more',
}: {
  list: UseInfiniteQueryResult;
  children?: ReactNode;
}) {
  if (!list.hasNextPage) return null;
  return (
    <Button
      variant="default"
      mx="auto"
      loading={list.isFetchingNextPage}
      onClick={() => void list.fetchNextPage()}
    >
      {children}
    </Button>
  );
}
