import { Navigate } from '@tanstack/react-router';
import { Unread } from '../design/empty.view.js';
import { LAST_PROJECT } from './project.page.js';
import { useProjects } from './project.hook.js';

export function HomePage() {
  const { projects, error } = useProjects();
  if (!projects) return <Unread what="Your projects" error={error} />;
  const last = localStorage.getItem(LAST_PROJECT);
  const project = projects.find(({ key }) => key === last) ?? projects[0];
  if (!project) return <Navigate to="/welcome" replace />;
  return <Navigate to="/projects/$project" params={{ project: project.key }} replace />;
}
