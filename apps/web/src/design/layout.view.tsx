import { Box, Group, Stack, Text, Title } from '@mantine/core';
import { Outlet } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import design from './design.module.css';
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

/** The children are the tabs' links. They are shown beside the open tab, or above it on a phone. */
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

interface HeadingProps {
  title: string;
  /** Set for the heading of a section within a tab. */
  minor?: boolean;
  action?: ReactNode;
  children?: ReactNode;
}

export function Heading({ title, minor, action, children }: HeadingProps) {
  return (
    <Group justify="space-between" gap="xs">
      <Box flex="1 1 260px">
        <Title order={minor ? 3 : 2} fz={minor ? 'md' : 'lg'} dir="auto" ta="left">
          {title}
        </Title>
        <Text size="sm" c="dimmed" mt={2}>
          {children}
        </Text>
      </Box>
      {action}
    </Group>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack component="section" className={design.panel} p="lg">
      <Title order={2}>{title}</Title>
      {children}
    </Stack>
  );
}

/** A section with a small title, as on a card's page. */
export function Subsection({ title, gap, children }: Omit<Props, 'action'> & { gap: number }) {
  return (
    <Stack component="section" aria-label={title} gap={gap}>
      <Title order={2} fz="sm">
        {title}
      </Title>
      {children}
    </Stack>
  );
}
