import { createRoute, createRouter, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { SignInPage, tradeLinkCode } from '../login/sign-in.page.js';
import { returnFromProvider } from '../login/sign-on.js';
import { HomePage } from '../projects/home.page.js';
import { CrashPage, NotFoundPage } from '../shell/error.page.js';
import { root, shell } from './parent-routes.js';
import { projectRoutes } from './project-routes.js';

const signIn = createRoute({
  getParentRoute: () => root,
  path: 'sign-in',
  beforeLoad: ({ location }) => tradeLinkCode(location),
  component: SignInPage,
});

const signOn = createRoute({
  getParentRoute: () => root,
  path: 'sign-on',
  beforeLoad: returnFromProvider,
});

const invite = createRoute({
  getParentRoute: () => root,
  path: 'invite',
  component: lazy(() => import('../people/invite.page.js'), 'InvitePage'),
});

const signInRoutes = [signIn, signOn, invite] as const;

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

const homeRoutes = [home, welcome, needs, fleet, logins, cli] as const;

const admin = createRoute({
  getParentRoute: () => shell,
  path: 'admin',
  component: lazy(() => import('../admin/admin.page.js'), 'AdminLayout'),
});

const adminTabs = [
  createRoute({
    getParentRoute: () => admin,
    path: '/',
    component: lazy(() => import('../admin/people.page.js'), 'PeopleTab'),
  }),
  createRoute({
    getParentRoute: () => admin,
    path: 'audit',
    component: lazy(() => import('../audit/audit.page.js'), 'AuditLog'),
  }),
  createRoute({
    getParentRoute: () => admin,
    path: 'set-aside',
    component: lazy(() => import('../admin/set-aside.page.js'), 'SetAsideTab'),
  }),
] as const;

const adminRoutes = admin.addChildren(adminTabs);

export const router = createRouter({
  routeTree: root.addChildren([
    ...signInRoutes,
    shell.addChildren([...homeRoutes, adminRoutes, projectRoutes]),
  ]),
  defaultPreload: 'intent',
  defaultNotFoundComponent: NotFoundPage,
  defaultErrorComponent: CrashPage,
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
  interface HistoryState {
    /** Why the sign-in link was refused. */
    refusal?: string;
  }
}
