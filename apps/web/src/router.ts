import {
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent as lazy,
} from '@tanstack/react-router';
import { SignInPage, tradeLinkCode } from './login/sign-in.page.js';
import { HomePage } from './projects/home.page.js';
import { ProjectLayout } from './projects/project.layout.js';
import { CrashPage, NotFoundPage } from './shell/dead-end.page.js';
import { ShellLayout } from './shell/shell.layout.js';

const numberIn = (value: unknown) => (typeof value === 'number' ? value : undefined);
const textIn = (value: unknown) => (typeof value === 'string' ? value : undefined);

const root = createRootRoute();

const signIn = createRoute({
  getParentRoute: () => root,
  path: 'sign-in',
  beforeLoad: ({ location }) => tradeLinkCode(location.hash),
  component: SignInPage,
});

const shell = createRoute({ getParentRoute: () => root, id: 'shell', component: ShellLayout });

const home = createRoute({ getParentRoute: () => shell, path: '/', component: HomePage });

const welcome = createRoute({
  getParentRoute: () => shell,
  path: 'welcome',
  component: lazy(() => import('./projects/welcome.page.js'), 'WelcomePage'),
});

const project = createRoute({
  getParentRoute: () => shell,
  path: 'projects/$project',
  component: ProjectLayout,
  remountDeps: ({ params }) => params.project,
});

const board = createRoute({
  getParentRoute: () => project,
  path: '/',
  component: lazy(() => import('./board/board.page.js'), 'BoardPage'),
});

const card = createRoute({
  getParentRoute: () => project,
  path: 'cards/$card',
  component: lazy(() => import('./card-page/card.layout.js'), 'CardLayout'),
  remountDeps: ({ params }) => params.card,
});

const cardTabs = [
  createRoute({
    getParentRoute: () => card,
    path: '/',
    component: lazy(() => import('./card-page/overview.tab.js'), 'OverviewTab'),
  }),
  createRoute({
    getParentRoute: () => card,
    path: 'transcript',
    validateSearch: (search): { round?: number } => ({ round: numberIn(search.round) }),
    component: lazy(() => import('./transcript/transcript.tab.js'), 'TranscriptTab'),
  }),
  createRoute({
    getParentRoute: () => card,
    path: 'diff',
    validateSearch: (search): { pull?: number } => ({ pull: numberIn(search.pull) }),
    component: lazy(() => import('./pull-requests/diff.tab.js'), 'DiffTab'),
  }),
  createRoute({
    getParentRoute: () => card,
    path: 'checks',
    validateSearch: (search): { check?: string } => ({ check: textIn(search.check) }),
    component: lazy(() => import('./pull-requests/checks.tab.js'), 'ChecksTab'),
  }),
] as const;

const settings = createRoute({
  getParentRoute: () => project,
  path: 'settings',
  component: lazy(() => import('./settings/settings.layout.js'), 'SettingsLayout'),
});

const settingsTabs = [
  createRoute({
    getParentRoute: () => settings,
    path: '/',
    component: lazy(() => import('./settings/general.tab.js'), 'GeneralTab'),
  }),
] as const;

export const router = createRouter({
  routeTree: root.addChildren([
    signIn,
    shell.addChildren([
      home,
      welcome,
      project.addChildren([board, card.addChildren(cardTabs), settings.addChildren(settingsTabs)]),
    ]),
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
