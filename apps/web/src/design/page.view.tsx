import { Group, Stack, Title } from '@mantine/core';
import { Outlet } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import classes from './page.module.css';

interface Props {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

/** A page of one column. */
export function Page({ title, action, children }: Props) {
  return (
    <Stack className={classes.page}>
      <Group justify="space-between" mih={30}>
        <Title order={1}>{title}</Title>
        {action}
      </Group>
      {children}
    </Stack>
  );
}

/** A page of tabs, whose links are its children: beside the open tab, or above it on a phone. */
export function TabbedPage({ title, children }: Omit<Props, 'action'>) {
  return (
    <div className={classes.tabbed}>
      <div>
        <Title order={1}>{title}</Title>
        <nav aria-label={title}>{children}</nav>
      </div>
      <div>
        <Outlet />
      </div>
    </div>
  );
}
