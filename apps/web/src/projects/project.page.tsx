import { useQuery } from '@connectrpc/connect-query';
import { Button, Text } from '@mantine/core';
import { useDocumentTitle, useLocalStorage } from '@mantine/hooks';
import { IconTrash } from '@tabler/icons-react';
import { Outlet, useMatchRoute, useParams } from '@tanstack/react-router';
import { lazy, Suspense, useCallback, useEffect } from 'react';
import { type Project, ProjectService } from '#browser-contracts/board/v1/project';
import { reasonOf } from '../api/refusal.js';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { Sentence } from '../design/sentence.view.js';
import { ConnectionNotice } from '../shell/connection.view.js';
import { LAST_PROJECT, ProjectContext, useProject, useProjectScope } from './project.hook.js';
import { useProjectWatch } from './watch.hook.js';

export function ProjectPage() {
  const { project: key } = useParams({ from: '/shell/projects/$project' });
  const { scope, error } = useProjectScope(key);
  const { lost, removed } = useProjectWatch(key);

  useEffect(() => localStorage.setItem(LAST_PROJECT, key), [key]);

  if (!scope) {
    return <LoadingOrError what="This project" error={error} />;
  }
  if (removed || [error, lost].some((each) => reasonOf(each) === 'NO_PROJECT')) {
    return <Removed project={scope.project} certain={removed} />;
  }
  return (
    <ProjectContext value={scope}>
      <FirstStepsLoader />
      <Outlet />
      {lost !== undefined && <ConnectionNotice error={lost} />}
    </ProjectContext>
  );
}

const FirstSteps = lazy(() => import('./first-steps.view.js'));

export const firstStepsKey = (project: string) => `yardmaster.first-steps-over.${project}`;

/** Loads the first steps above an owner's board. Once they are over, nothing is loaded. */
function FirstStepsLoader() {
  const { project, is } = useProject();
  const onBoard = useMatchRoute()({ to: '/projects/$project' });
  const [over, setOver] = useLocalStorage({
    key: firstStepsKey(project.key),
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const end = useCallback(() => setOver(true), [setOver]);
  if (over || !onBoard || project.sample || !is('owner')) return null;
  return (
    <Suspense>
      <FirstSteps onOver={end} />
    </Suspense>
  );
}

const POLL_MS = 1000;

/**
 * `certain` is false if the tab missed the removal's event. It then cannot tell a removal from the
 * loss of the person's role.
 */
function Removed({ project, certain }: { project: Project; certain: boolean }) {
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
