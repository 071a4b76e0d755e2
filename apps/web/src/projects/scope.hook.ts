import { useQuery } from '@connectrpc/connect-query';
import { useMemo } from 'react';
import { ProjectService } from '#browser-contracts/board/v1/project';
import { WorkflowService } from '#browser-contracts/board/v1/workflow';
import { hasRole, useCaller } from '../login/caller.context.js';
import type { ProjectScope } from './project.context.js';

export function useProjectScope(key: string) {
  const caller = useCaller();
  const projectQuery = useQuery(ProjectService.method.getProject, { project: key });
  const workflowQuery = useQuery(WorkflowService.method.getWorkflow, { project: key });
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
  return { scope, error: projectQuery.error ?? workflowQuery.error };
}
