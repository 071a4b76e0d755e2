import { Stack, Title } from '@mantine/core';
import { IconHistory, IconVideo, IconVideoOff } from '@tabler/icons-react';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { Notice } from '../design/notice.view.js';
import { DemoView } from './demo.view.js';
import { useDemos } from './demos.hook.js';

export function DemoPage() {
  const { demos, enabled, error } = useDemos();
  if (!demos) return <LoadingOrError what="The demos" error={error} />;
  const [latest, ...earlier] = demos;
  if (!latest) {
    return enabled === false ? (
      <EmptyState icon={IconVideoOff} title="Demo videos are off">
        An owner turns them on in the project’s settings, under Demo videos.
      </EmptyState>
    ) : (
      <EmptyState icon={IconVideo} title="No demo yet">
        A story or task is recorded once its work is finished and its checks have passed.
      </EmptyState>
    );
  }
  return (
    <Stack gap={8}>
      {latest.outdated && (
        <Notice icon={IconHistory}>
          This shows an older commit. The card has changed since, and its present commit has no
          video.
        </Notice>
      )}
      <DemoView key={latest.id} demo={latest} latest />
      {earlier.length > 0 && (
        <Stack component="section" aria-label="Earlier heads" gap={8} mt="lg">
          <Title order={2} fz="sm">
            Earlier heads
          </Title>
          {earlier.map((demo) => (
            <DemoView key={demo.id} demo={demo} />
          ))}
        </Stack>
      )}
    </Stack>
  );
}
