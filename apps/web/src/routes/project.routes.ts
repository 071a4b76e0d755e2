import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { readView } from '../finding/view.js';
import { cardRoutes } from './card.routes.js';
import { project } from './parent.routes.js';
import { textIn } from './search.js';
import { settingsRoutes } from './settings.routes.js';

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
