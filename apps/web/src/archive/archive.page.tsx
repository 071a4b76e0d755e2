import { Group, Stack, TextInput, Title } from '@mantine/core';
import { useDebouncedValue, useDocumentTitle } from '@mantine/hooks';
import { IconSearch, IconZzz } from '@tabler/icons-react';
import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import design from '../design/design.module.css';
import { EmptyState } from '../design/empty-state.view.js';
import { useProject } from '../projects/project.hook.js';
import { ArchiveList } from './archive-list.view.js';

const DEBOUNCE_MS = 150;

/** Shows the cards that are not on the board: archived and deferred ones. */
export function ArchivePage() {
  const { project, workflow } = useProject();
  const { q, deferred } = useSearch({ from: '/shell/projects/$project/archive' });
  const navigate = useNavigate({ from: '/projects/$project/archive' });
  const [query] = useDebouncedValue(q?.trim() ?? '', DEBOUNCE_MS);
  const deferredColumns = workflow.columns.filter(({ flags }) => flags.includes('deferred'));
  useDocumentTitle(`Archive · ${project.name}`);
  const tab = {
    from: '/projects/$project/archive',
    to: '.',
    className: design.tab,
    activeOptions: { explicitUndefined: true },
  } as const;
  return (
    <Stack p="xl" w="100%" maw={960} mx="auto">
      <Group gap="xs">
        <Title order={1} mr="md">
          Archive
        </Title>
        <Group component="nav" aria-label="Archive" gap={2} mr="auto">
          <Link {...tab} search={{ q, deferred: undefined }}>
            Archived
          </Link>
          <Link {...tab} search={{ q, deferred: true }}>
            Deferred
          </Link>
        </Group>
        <TextInput
          type="search"
          aria-label="Search"
          placeholder="Key, title or description"
          leftSection={<IconSearch size={14} />}
          w={280}
          autoFocus
          defaultValue={q}
          onChange={({ target }) =>
            void navigate({ search: { q: target.value || undefined, deferred }, replace: true })
          }
        />
      </Group>
      {!deferred && <ArchiveList query={query} />}
      {deferred &&
        deferredColumns.map((each) => <ArchiveList key={each.slug} column={each} query={query} />)}
      {deferred && deferredColumns.length === 0 && (
        <EmptyState icon={IconZzz} title="No column is deferred">
          To shelve cards for later, add a column under Settings, Workflow, and give it the flag
          Deferred.
        </EmptyState>
      )}
    </Stack>
  );
}
