import { createRootRoute, createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { ProjectLayout } from '../projects/project.layout.js';
import { ShellLayout } from '../shell/shell.layout.js';

export const root = createRootRoute();

export const shell = createRoute({
  getParentRoute: () => root,
  id: 'shell',
  component: ShellLayout,
});

export const project = createRoute({
  getParentRoute: () => shell,
  path: 'projects/$project',
  component: ProjectLayout,
  remountDeps: ({ params }) => params.project,
});

export const settings = createRoute({
  getParentRoute: () => project,
  path: 'settings',
  component: lazy(() => import('../settings/settings.layout.js'), 'SettingsLayout'),
});
