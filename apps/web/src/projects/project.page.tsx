import { useLocalStorage } from '@mantine/hooks';
import { Outlet, useMatchRoute, useParams } from '@tanstack/react-router';
import { lazy, Suspense, useCallback, useEffect } from 'react';
import { reasonOf } from '../api/refusal.js';
import { LoadingOrError } from '../design/empty-state.view.js';
import { ConnectionNotice } from '../shell/connection.view.js';
import { LAST_PROJECT, ProjectContext, useProject, useProjectScope } from './project.hook.js';
import { Removed } from './removed.view.js';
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

/**
 * Shows the first steps above an owner's board. Once they are over, their script and their queries
 * are never loaded.
 */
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
