import { Button, Group, Stack, Text, TextInput, Title } from '@mantine/core';
import { useState } from 'react';
import type { ReleaseCard } from '#browser-contracts/release/v1/release';
import { useCommand } from '../design/command.hook.js';
import design from '../design/design.module.css';
import { submitProps } from '../design/form.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { useProject } from '../projects/project.hook.js';
import { releases } from './release-client.js';
import { ReleaseCards } from './release.view.js';

export function NextRelease({ cards, behind }: { cards: ReleaseCard[]; behind?: string }) {
  const { project, is } = useProject();
  const [version, setVersion] = useState('');
  const cut = useCommand(() => releases.cutRelease({ project: project.key, version }));
  return (
    <Stack component="section" aria-label="Next release" className={design.panel} p="lg" gap="sm">
      <Group gap="xs">
        <Title order={2}>Next release</Title>
        <Text size="sm" c="dimmed" mr="auto">
          {behind ? `Waits for ${behind}, which is in flight.` : 'Waits for an approver to cut it.'}
        </Text>
        {is('approver') && !behind && (
          <form {...submitProps(cut.mutate)}>
            <Group gap="xs">
              <TextInput
                aria-label="Version"
                placeholder="Version (optional)"
                size="xs"
                value={version}
                onChange={({ target }) => setVersion(target.value)}
              />
              <Button type="submit" loading={cut.isPending}>
                Cut release
              </Button>
            </Group>
          </form>
        )}
      </Group>
      <RefusalNotice error={cut.error} />
      <ReleaseCards cards={cards} />
    </Stack>
  );
}
