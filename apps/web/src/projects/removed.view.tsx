import { useQuery } from '@connectrpc/connect-query';
import { Button, Text } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconTrash } from '@tabler/icons-react';
import { type Project, ProjectService } from '#browser-contracts/board/v1/project';
import { EmptyState } from '../design/empty-state.view.js';
import { Sentence } from '../design/sentence.view.js';

const POLL_MS = 1000;

/**
 * `certain` is false if the tab missed the removal's event. It then cannot tell a removal from the
 * loss of the person's role.
 */
export function Removed({ project, certain }: { project: Project; certain: boolean }) {
  const removal = useQuery(
    ProjectService.method.getProjectRemoval,
    { project: project.key },
    { refetchInterval: ({ state }) => !state.error && POLL_MS },
  );
  const waiting = removal.error ? undefined : removal.data?.waiting;
  const removed = certain || removal.data;
  const title = `${project.name} ${removed ? 'has been removed' : 'is no longer here'}`;
  useDocumentTitle(title);
  // The link loads the app afresh, which clears the cache. A new project may get the same key.
  const home = (
    <Button component="a" href="/" variant="default">
      Go to your projects
    </Button>
  );
  return (
    <EmptyState icon={IconTrash} title={title} action={home}>
      {removed
        ? 'An owner has removed this project.'
        : 'It has been removed, or you are no longer one of its members.'}
      {waiting && (
        <Text size="sm" mt="xs" role="status">
          <Sentence text={waiting} />
        </Text>
      )}
    </EmptyState>
  );
}
