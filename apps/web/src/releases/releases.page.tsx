import { Button, Group, Stack, Text, TextInput, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconRocket } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { useState } from 'react';
import { type ReleaseCard, ReleaseService } from '#browser-contracts/release/v1/release';
import { usePages } from '../api/paging.hook.js';
import { useCommand } from '../design/command.hook.js';
import design from '../design/design.module.css';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { submitProps } from '../design/form.view.js';
import { Page } from '../design/layout.view.js';
import { MoreButton } from '../design/more.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { useProject } from '../projects/project.hook.js';
import { releases } from './release-client.js';
import { isInFlight, ReleaseCards, ReleaseView } from './release.view.js';

/** Releases are polled, because a smoke check changes no card, and so no stream reports it. */
const REFRESH_MS = 3000;

export function ReleasesPage() {
  const { project } = useProject();
  useDocumentTitle(`Releases · ${project.name}`);
  const query = usePages(
    ReleaseService.method.listReleases,
    { project: project.key, pageSize: 20 },
    { refetchInterval: REFRESH_MS },
  );
  const releases = query.data?.pages.flatMap((page) => page.releases) ?? [];
  const next = query.data?.pages[0]?.nextCards ?? [];
  return (
    <Page
      title="Releases"
      action={
        <Link
          to="/projects/$project/settings/delivery"
          params={{ project: project.key }}
          className={design.tab}
        >
          Delivery settings
        </Link>
      }
    >
      {!query.data && <LoadingOrError what="The releases" error={query.error} />}
      {query.data && releases.length + next.length === 0 && (
        <EmptyState icon={IconRocket} title="No releases yet">
          Merge a card, and it joins one. Delivery settings say how a release is deployed.
        </EmptyState>
      )}
      {next.length > 0 && <NextRelease cards={next} behind={releases.find(isInFlight)?.version} />}
      {releases.map((release) => (
        <ReleaseView key={release.number} release={release} />
      ))}
      <MoreButton list={query}>Show earlier releases</MoreButton>
    </Page>
  );
}

function NextRelease({ cards, behind }: { cards: ReleaseCard[]; behind?: string }) {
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
