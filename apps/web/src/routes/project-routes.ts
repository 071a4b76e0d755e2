import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { type BoardView, FACETS } from '../search/board-view.hook.js';
import { numberParam, page, project, textParam } from './parent-routes.js';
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
  component: lazy(() => import('../card-page/card.page.js'), 'CardPage'),
  validateSearch: (search): CardSearch => ({
    beside: textParam(search.beside),
    round: numberParam(search.round),
    version: numberParam(search.version),
    pull: numberParam(search.pull),
    since: textParam(search.since),
    file: textParam(search.file),
    check: textParam(search.check),
  }),
  remountDeps: ({ params }) => params.card,
});

// A card's page shows two views at once and renders them itself, so these routes only give the
// views their URLs.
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
  validateSearch: (search): BoardView => ({
    ...Object.fromEntries(
      ['q', ...FACETS].map((name) => [name, textParam(search[name]) || undefined]),
    ),
    group: search.group === 'epic' ? 'epic' : undefined,
  }),
  component: lazy(() => import('../board/board.page.js'), 'BoardPage'),
});

const archive = createRoute({
  getParentRoute: () => project,
  path: 'archive',
  validateSearch: (search): { q?: string; deferred?: true } => ({
    q: textParam(search.q),
    deferred: search.deferred === true || undefined,
  }),
  component: lazy(() => import('../archive/archive.page.js'), 'ArchivePage'),
});

const insights = createRoute({
  getParentRoute: () => project,
  path: 'insights',
  validateSearch: ({ days }): { days?: number } => ({
    days: typeof days === 'number' && days >= 1 && days < 2 ** 32 ? Math.floor(days) : undefined,
  }),
  component: lazy(() => import('../insights/insights.page.js'), 'InsightsPage'),
});

export const projectRoutes = project.addChildren([
  board,
  cardRoutes,
  page(project, 'releases', () => import('../releases/releases.page.js'), 'ReleasesPage'),
  page(project, 'train', () => import('../merge-train/train.page.js'), 'TrainPage'),
  insights,
  archive,
  page(project, 'try', () => import('../trial/trial.page.js'), 'TrialPage'),
  settingsRoutes,
]);
