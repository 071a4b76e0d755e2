import { createRootRoute, createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { ProjectLayout } from '../projects/project.page.js';
import { ShellLayout } from '../shell/shell.page.js';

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
  component: lazy(() => import('../settings/settings.page.js'), 'SettingsLayout'),
});

export const numberIn = (value: unknown) => (typeof value === 'number' ? value : undefined);

/** The router has already read `q=404` as a number. */
export const textIn = (value: unknown) =>
  ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
