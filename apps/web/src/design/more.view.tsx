import { ActionIcon, Button, Menu } from '@mantine/core';
import { IconDots } from '@tabler/icons-react';
import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';

/** Loads a list's next page, if it has one. */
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

/** The menu at the end of a list's row. */
export function MoreMenu({ of, children }: { of: string; children: ReactNode }) {
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon size={24} aria-label={`More for ${of}`}>
          <IconDots size={14} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}
