import { createContext, use } from 'react';
import type { Project } from '#browser-contracts/board/v1/project';
import type { Column, Workflow } from '#browser-contracts/board/v1/workflow';
import type { Role } from '../login/caller.context.js';

export interface ProjectScope {
  project: Project;
  workflow: Workflow;
  columnOf: (slug: string) => Column | undefined;
  /** The caller has this role in the project, or a greater one. */
  is: (role: Role) => boolean;
}

export const ProjectContext = createContext<ProjectScope | undefined>(undefined);

export function useProject() {
  const scope = use(ProjectContext);
  if (!scope) throw new Error('Only pages under /projects/KEY have a project.');
  return scope;
}
