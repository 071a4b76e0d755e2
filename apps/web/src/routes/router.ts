import { createRoute, createRouter } from '@tanstack/react-router';
import { redeemLinkCode, SignInPage } from '../login/sign-in.page.js';
import { returnFromProvider } from '../login/sign-on.js';
import { HomePage } from '../projects/home.page.js';
import { CrashPage, NotFoundPage } from '../shell/error.page.js';
import { page, root, shell } from './parent-routes.js';
import { projectRoutes } from './project-routes.js';

const signIn = createRoute({
  getParentRoute: () => root,
  path: 'sign-in',
  beforeLoad: ({ location }) => redeemLinkCode(location),
  component: SignInPage,
});

const signOn = createRoute({
  getParentRoute: () => root,
  path: 'sign-on',
  beforeLoad: returnFromProvider,
});

const signInRoutes = [
  signIn,
  signOn,
  page(root, 'invite', () => import('../people/invite.page.js'), 'InvitePage'),
] as const;

const homeRoutes = [
  createRoute({ getParentRoute: () => shell, path: '/', component: HomePage }),
  page(shell, 'welcome', () => import('../projects/welcome.page.js'), 'WelcomePage'),
  page(shell, 'needs', () => import('../needs/needs.page.js'), 'NeedsPage'),
  page(shell, 'fleet', () => import('../fleet/fleet.page.js'), 'FleetPage'),
  page(shell, 'logins', () => import('../login/logins.page.js'), 'LoginsPage'),
  page(shell, 'cli', () => import('../login/cli.page.js'), 'CliPage'),
] as const;

const admin = page(shell, 'admin', () => import('../admin/admin.page.js'), 'AdminPage');

const adminRoutes = admin.addChildren([
  page(admin, '/', () => import('../admin/people.page.js'), 'PeoplePage'),
  page(admin, 'audit', () => import('../audit/audit.page.js'), 'AuditLog'),
  page(admin, 'set-aside', () => import('../admin/set-aside.page.js'), 'SetAsidePage'),
]);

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
