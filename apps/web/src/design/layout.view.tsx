import {
  Box,
  type BoxProps,
  Center,
  Group,
  Stack,
  type StackProps,
  Text,
  Title,
} from '@mantine/core';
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

type RowTextProps = BoxProps & { name: ReactNode; truncate?: boolean; children: ReactNode };

/** Shows the name of a list's row, with the children as small print beneath it. */
export function RowText({ name, truncate, children, ...box }: RowTextProps) {
  return (
    <Box flex="1 1 160px" py={2} {...box}>
      <Text inherit fw={500} truncate={truncate}>
        {name}
      </Text>
      <Text size="xs" c="dimmed">
        {children}
      </Text>
    </Box>
  );
}

/** A page for somebody who may not be signed in, and so has no shell around it. */
export function PublicPage(props: StackProps) {
  return (
    <Center component="main" mih="100dvh" pb="12vh" bg="var(--well)">
      <Stack align="center" p="md" {...props}>
        <img src="/favicon.svg" alt="" width={44} height={44} />
        {props.children}
      </Stack>
    </Center>
  );
}
