import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { HomePage } from '../projects/home.page.js';
import { shell } from './parent.routes.js';

const home = createRoute({ getParentRoute: () => shell, path: '/', component: HomePage });

const welcome = createRoute({
  getParentRoute: () => shell,
  path: 'welcome',
  component: lazy(() => import('../projects/welcome.page.js'), 'WelcomePage'),
});

const needs = createRoute({
  getParentRoute: () => shell,
  path: 'needs',
  component: lazy(() => import('../needs/needs.page.js'), 'NeedsPage'),
});

const fleet = createRoute({
  getParentRoute: () => shell,
  path: 'fleet',
  component: lazy(() => import('../fleet/fleet.page.js'), 'FleetPage'),
});

const logins = createRoute({
  getParentRoute: () => shell,
  path: 'logins',
  component: lazy(() => import('../login/logins.page.js'), 'LoginsPage'),
});

const cli = createRoute({
  getParentRoute: () => shell,
  path: 'cli',
  component: lazy(() => import('../login/cli.page.js'), 'CliPage'),
});

export const homeRoutes = [home, welcome, needs, fleet, logins, cli] as const;
