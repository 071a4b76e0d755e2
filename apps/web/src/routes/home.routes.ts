import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { HomePage } from '../projects/home.page.js';
import { shell } from './parent.routes.js';

const home = createRoute({ getParentRoute: () => shell, path: '/', component: HomePage });

const welcome = createRoute({
  getParentRoute: () => shell,
  path: 'welcome',
  component: lazy(() => import('../projects/welcome.page.js'), 'WelcomePage'),
});

const fleet = createRoute({
  getParentRoute: () => shell,
  path: 'fleet',
  component: lazy(() => import('../fleet/fleet.page.js'), 'FleetPage'),
});

export const homeRoutes = [home, welcome, fleet] as const;
