import { Navigate } from '@tanstack/react-router';
import { LoadingOrError } from '../design/empty-state.view.js';
import { LAST_PROJECT, useProjects } from './project.hook.js';

export function HomePage() {
  const { projects, error } = useProjects();
  if (!projects) return <LoadingOrError what="Your projects" error={error} />;
  const last = localStorage.getItem(LAST_PROJECT);
  const project = projects.find(({ key }) => key === last) ?? projects[0];
  if (!project) return <Navigate to="/welcome" replace />;
  return <Navigate to="/projects/$project" params={{ project: project.key }} replace />;
}
