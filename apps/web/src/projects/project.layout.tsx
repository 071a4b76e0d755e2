import { Outlet, useParams } from '@tanstack/react-router';
import { useEffect } from 'react';
import { Unread } from '../design/empty.view.js';
import { ConnectionNotice } from '../shell/connection.notice.js';
import { FirstStepsGate } from './first-steps.gate.js';
import { ProjectContext } from './project.context.js';
import { useProjectScope } from './scope.hook.js';
import { useProjectWatch } from './watch.hook.js';

export const LAST_PROJECT = 'yardmaster.last-project';

export function ProjectLayout() {
  const { project: key } = useParams({ from: '/shell/projects/$project' });
  const { scope, error } = useProjectScope(key);
  const lost = useProjectWatch(key);

  useEffect(() => localStorage.setItem(LAST_PROJECT, key), [key]);

  if (!scope) {
    return <Unread what="This project" error={error} />;
  }
  return (
    <ProjectContext value={scope}>
      <FirstStepsGate />
      <Outlet />
      {lost !== undefined && <ConnectionNotice error={lost} />}
    </ProjectContext>
  );
}
