import {
  type AnyRoute,
  createRootRoute,
  createRoute,
  lazyRouteComponent as lazy,
  type RouteComponent,
} from '@tanstack/react-router';
import { ProjectPage } from '../projects/project.page.js';
import { ShellPage } from '../shell/shell.page.js';

/** Makes the route of a page whose script is loaded when it is first needed. */
export function page<Parent extends AnyRoute, Path extends string, Name extends string>(
  parent: Parent,
  path: Path,
  load: () => Promise<Record<NoInfer<Name>, RouteComponent>>,
  name: Name,
) {
  const component: RouteComponent = lazy(load, name);
  return createRoute({ getParentRoute: () => parent, path, component });
}

export const root = createRootRoute();

export const shell = createRoute({
  getParentRoute: () => root,
  id: 'shell',
  component: ShellPage,
});

export const project = createRoute({
  getParentRoute: () => shell,
  path: 'projects/$project',
  component: ProjectPage,
  remountDeps: ({ params }) => params.project,
});

export const settings = page(
  project,
  'settings',
  () => import('../settings/settings.page.js'),
  'SettingsPage',
);

export const numberParam = (value: unknown) => (typeof value === 'number' ? value : undefined);

/** Reads a search parameter as text. The router has already parsed `q=404` as a number. */
export const textParam = (value: unknown) =>
  ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
