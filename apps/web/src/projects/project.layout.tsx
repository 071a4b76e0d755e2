import { Outlet, useParams } from '@tanstack/react-router';
import { useEffect } from 'react';
import { reasonOf } from '../api/refusal.js';
import { Unread } from '../design/empty.view.js';
import { ConnectionNotice } from '../shell/connection.notice.js';
import { FirstStepsGate } from './first-steps.gate.js';
import { ProjectContext } from './project.context.js';
import { Removed } from './removed.view.js';
import { useProjectScope } from './scope.hook.js';
import { useProjectWatch } from './watch.hook.js';

export const LAST_PROJECT = 'yardmaster.last-project';

export function ProjectLayout() {
  const { project: key } = useParams({ from: '/shell/projects/$project' });
  const { scope, error } = useProjectScope(key);
  const { lost, removed } = useProjectWatch(key);

  useEffect(() => localStorage.setItem(LAST_PROJECT, key), [key]);

  if (!scope) {
    return <Unread what="This project" error={error} />;
  }
  if (removed || [error, lost].some((each) => reasonOf(each) === 'NO_PROJECT')) {
    return <Removed project={scope.project} certain={removed} />;
  }
  return (
    <ProjectContext value={scope}>
      <FirstStepsGate />
      <Outlet />
      {lost !== undefined && <ConnectionNotice error={lost} />}
    </ProjectContext>
  );
}
