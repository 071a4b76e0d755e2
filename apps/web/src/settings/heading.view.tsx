import { Box, Group, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** Of a section within a tab. */
  minor?: boolean;
  action?: ReactNode;
  children?: ReactNode;
}

export function Heading({ title, minor, action, children }: Props) {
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
