import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { readView } from '../search/board-view.hook.js';
import { numberIn, project, textIn } from './parent-routes.js';
import { settingsRoutes } from './settings-routes.js';

export interface CardSearch {
  /** The view in the pane that the path does not name, or "nothing". */
  beside?: string;
  round?: number;
  version?: number;
  pull?: number;
  since?: string;
  file?: string;
  check?: string;
}

const card = createRoute({
  getParentRoute: () => project,
  path: 'cards/$card',
  component: lazy(() => import('../card-page/card.page.js'), 'CardLayout'),
  validateSearch: (search): CardSearch => ({
    beside: textIn(search.beside),
    round: numberIn(search.round),
    version: numberIn(search.version),
    pull: numberIn(search.pull),
    since: textIn(search.since),
    file: textIn(search.file),
    check: textIn(search.check),
  }),
  remountDeps: ({ params }) => params.card,
});

// Two views are on show at once, so the card's page draws them, and these only give them addresses.
const view = <Path extends string>(path: Path) => createRoute({ getParentRoute: () => card, path });

const cardRoutes = card.addChildren([
  view('/'),
  view('overview'),
  view('transcript'),
  view('report'),
  view('diff'),
  view('evidence'),
  view('demo'),
  view('details'),
]);

const board = createRoute({
  getParentRoute: () => project,
  path: '/',
  validateSearch: readView,
  component: lazy(() => import('../board/board.page.js'), 'BoardPage'),
});

const archive = createRoute({
  getParentRoute: () => project,
  path: 'archive',
  validateSearch: (search): { q?: string; deferred?: true } => ({
    q: textIn(search.q),
    deferred: search.deferred === true || undefined,
  }),
  component: lazy(() => import('../archive/archive.page.js'), 'ArchivePage'),
});

const releases = createRoute({
  getParentRoute: () => project,
  path: 'releases',
  component: lazy(() => import('../releases/releases.page.js'), 'ReleasesPage'),
});

const train = createRoute({
  getParentRoute: () => project,
  path: 'train',
  component: lazy(() => import('../merge-train/train.page.js'), 'TrainPage'),
});

const insights = createRoute({
  getParentRoute: () => project,
  path: 'insights',
  validateSearch: ({ days }): { days?: number } => ({
    days: typeof days === 'number' && days >= 1 && days < 2 ** 32 ? Math.floor(days) : undefined,
  }),
  component: lazy(() => import('../insights/insights.page.js'), 'InsightsPage'),
});

const trial = createRoute({
  getParentRoute: () => project,
  path: 'try',
  component: lazy(() => import('../trial/trial.page.js'), 'TrialPage'),
});

export const projectRoutes = project.addChildren([
  board,
  cardRoutes,
  releases,
  train,
  insights,
  archive,
  trial,
  settingsRoutes,
]);
