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

const invite = createRoute({
  getParentRoute: () => root,
  path: 'invite',
  component: lazy(() => import('./people/invite.page.js'), 'InvitePage'),
});

const shell = createRoute({ getParentRoute: () => root, id: 'shell', component: ShellLayout });

const home = createRoute({ getParentRoute: () => shell, path: '/', component: HomePage });

const welcome = createRoute({
  getParentRoute: () => shell,
  path: 'welcome',
  component: lazy(() => import('./projects/welcome.page.js'), 'WelcomePage'),
});

const fleet = createRoute({
  getParentRoute: () => shell,
  path: 'fleet',
  component: lazy(() => import('./fleet/fleet.page.js'), 'FleetPage'),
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
    path: 'report',
    validateSearch: (search): { version?: number } => ({ version: numberIn(search.version) }),
    component: lazy(() => import('./reports/report.tab.js'), 'ReportTab'),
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
    validateSearch: (search): { pull?: number; since?: string } => ({
      pull: numberIn(search.pull),
      since: textIn(search.since),
    }),
    component: lazy(() => import('./diff/diff.tab.js'), 'DiffTab'),
  }),
  createRoute({
    getParentRoute: () => card,
    path: 'evidence',
    validateSearch: (search): { check?: string } => ({ check: textIn(search.check) }),
    component: lazy(() => import('./evidence/evidence.tab.js'), 'EvidenceTab'),
  }),
  createRoute({
    getParentRoute: () => card,
    path: 'demo',
    component: lazy(() => import('./demos/demo.tab.js'), 'DemoTab'),
  }),
] as const;

const archive = createRoute({
  getParentRoute: () => project,
  path: 'archive',
  validateSearch: (search): { q?: string; deferred?: true } => ({
    q: textIn(search.q),
    deferred: search.deferred === true || undefined,
  }),
  component: lazy(() => import('./archive/archive.page.js'), 'ArchivePage'),
});

const releases = createRoute({
  getParentRoute: () => project,
  path: 'releases',
  component: lazy(() => import('./releases/releases.page.js'), 'ReleasesPage'),
});

const train = createRoute({
  getParentRoute: () => project,
  path: 'train',
  component: lazy(() => import('./merge-train/train.page.js'), 'TrainPage'),
});

const settings = createRoute({
  getParentRoute: () => project,
  path: 'settings',
  component: lazy(() => import('./settings/settings.layout.js'), 'SettingsLayout'),
});

const workflow = createRoute({
  getParentRoute: () => settings,
  path: 'workflow',
  component: lazy(() => import('./workflow/workflow.layout.js'), 'WorkflowLayout'),
});

const workflowTabs = [
  createRoute({
    getParentRoute: () => workflow,
    path: '/',
    validateSearch: (search): { column?: string } => ({ column: textIn(search.column) }),
    component: lazy(() => import('./workflow/columns/columns.tab.js'), 'ColumnsTab'),
  }),
  createRoute({
    getParentRoute: () => workflow,
    path: 'playbooks',
    component: lazy(() => import('./workflow/playbooks/playbooks.tab.js'), 'PlaybooksTab'),
  }),
  createRoute({
    getParentRoute: () => workflow,
    path: 'rules',
    component: lazy(() => import('./workflow/rules/rules.tab.js'), 'RulesTab'),
  }),
  createRoute({
    getParentRoute: () => workflow,
    path: 'yaml',
    component: lazy(() => import('./workflow/file/file.tab.js'), 'FileTab'),
  }),
] as const;

const agent = createRoute({
  getParentRoute: () => settings,
  path: 'agents/$agent',
  remountDeps: ({ params }) => params.agent,
  component: lazy(() => import('./agents/agent.layout.js'), 'AgentLayout'),
});

const agentTabs = [
  createRoute({
    getParentRoute: () => agent,
    path: '/',
    component: lazy(() => import('./agents/instructions.tab.js'), 'InstructionsTab'),
  }),
  createRoute({
    getParentRoute: () => agent,
    path: 'columns',
    component: lazy(() => import('./agents/columns.tab.js'), 'AgentColumnsTab'),
  }),
  createRoute({
    getParentRoute: () => agent,
    path: 'scorecard',
    component: lazy(() => import('./agents/scorecard.tab.js'), 'ScorecardTab'),
  }),
] as const;

const settingsTabs = [
  createRoute({
    getParentRoute: () => settings,
    path: '/',
    component: lazy(() => import('./settings/general.tab.js'), 'GeneralTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'repository',
    component: lazy(() => import('./forge/repository.tab.js'), 'RepositoryTab'),
  }),
  workflow.addChildren(workflowTabs),
  createRoute({
    getParentRoute: () => settings,
    path: 'agents',
    component: lazy(() => import('./agents/agents.tab.js'), 'AgentsTab'),
  }),
  agent.addChildren(agentTabs),
  createRoute({
    getParentRoute: () => settings,
    path: 'delivery',
    component: lazy(() => import('./releases/delivery.tab.js'), 'DeliveryTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'spending',
    component: lazy(() => import('./spending/spending.tab.js'), 'SpendingTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'demos',
    component: lazy(() => import('./demos/settings.tab.js'), 'DemoSettingsTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'secrets',
    component: lazy(() => import('./secrets/secrets.tab.js'), 'SecretsTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'members',
    component: lazy(() => import('./people/members.tab.js'), 'MembersTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'keys',
    component: lazy(() => import('./people/keys.tab.js'), 'KeysTab'),
  }),
] as const;

export const router = createRouter({
  routeTree: root.addChildren([
    signIn,
    invite,
    shell.addChildren([
      home,
      welcome,
      fleet,
      project.addChildren([
        board,
        card.addChildren(cardTabs),
        releases,
        train,
        archive,
        settings.addChildren(settingsTabs),
      ]),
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
