import { useQuery } from '@connectrpc/connect-query';
import { createContext, use, useMemo } from 'react';
import { type Project, ProjectService } from '#browser-contracts/board/v1/project';
import { type Column, type Workflow, WorkflowService } from '#browser-contracts/board/v1/workflow';
import { hasRole, type Role, useCaller } from '../api/caller.hook.js';
import { useAllPages } from '../api/paging.hook.js';

export interface ProjectScope {
  project: Project;
  workflow: Workflow;
  columnOf: (slug: string) => Column | undefined;
  /** True if the caller has this role in the project, or a higher one. */
  is: (role: Role) => boolean;
}

export const ProjectContext = createContext<ProjectScope | undefined>(undefined);

export function useProject() {
  const scope = use(ProjectContext);
  if (!scope) throw new Error('Only pages under /projects/KEY have a project.');
  return scope;
}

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

export function useProjects() {
  const query = useAllPages(ProjectService.method.listProjects, {});
  return { projects: query.data?.pages.flatMap((page) => page.projects), error: query.error };
}

export const LAST_PROJECT = 'yardmaster.last-project';
