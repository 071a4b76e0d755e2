import { Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import design from '../design/design.module.css';

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack component="section" className={design.panel} p="lg">
      <Title order={2}>{title}</Title>
      {children}
    </Stack>
  );
}
