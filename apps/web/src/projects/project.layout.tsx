import { useQuery } from '@connectrpc/connect-query';
import { Outlet, useParams } from '@tanstack/react-router';
import { useEffect, useMemo } from 'react';
import { ProjectService } from '#browser-contracts/board/v1/project';
import { WorkflowService } from '#browser-contracts/board/v1/workflow';
import { Unread } from '../design/empty.view.js';
import { hasRole, useCaller } from '../login/caller.context.js';
import { ConnectionNotice } from '../shell/connection.notice.js';
import { ProjectContext, type ProjectScope } from './project.context.js';
import { useProjectWatch } from './watch.hook.js';

export const LAST_PROJECT = 'yardmaster.last-project';

export function ProjectLayout() {
  const { project: key } = useParams({ from: '/shell/projects/$project' });
  const caller = useCaller();
  const projectQuery = useQuery(ProjectService.method.getProject, { project: key });
  const workflowQuery = useQuery(WorkflowService.method.getWorkflow, { project: key });
  const lost = useProjectWatch(key);
  const project = projectQuery.data;
  const workflow = workflowQuery.data?.workflow;

  const scope = useMemo((): ProjectScope | undefined => {
    if (!project || !workflow) return undefined;
    return {
      project,
      workflow,
      columnOf: (slug) => workflow.columns.find((column) => column.slug === slug),
      is: (role) => hasRole(caller, project.key, role),
    };
  }, [project, workflow, caller]);

  useEffect(() => localStorage.setItem(LAST_PROJECT, key), [key]);

  if (!scope) {
    return <Unread what="This project" error={projectQuery.error ?? workflowQuery.error} />;
  }
  return (
    <ProjectContext value={scope}>
      <Outlet />
      {lost !== undefined && <ConnectionNotice error={lost} />}
    </ProjectContext>
  );
}
