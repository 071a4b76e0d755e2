import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { project } from './parent.routes.js';
import { numberIn, textIn } from './search.js';

const card = createRoute({
  getParentRoute: () => project,
  path: 'cards/$card',
  component: lazy(() => import('../card-page/card.layout.js'), 'CardLayout'),
  remountDeps: ({ params }) => params.card,
});

const cardTabs = [
  createRoute({
    getParentRoute: () => card,
    path: '/',
    component: lazy(() => import('../card-page/overview.tab.js'), 'OverviewTab'),
  }),
  createRoute({
    getParentRoute: () => card,
    path: 'report',
    validateSearch: (search): { version?: number } => ({ version: numberIn(search.version) }),
    component: lazy(() => import('../reports/report.tab.js'), 'ReportTab'),
  }),
  createRoute({
    getParentRoute: () => card,
    path: 'transcript',
    validateSearch: (search): { round?: number } => ({ round: numberIn(search.round) }),
    component: lazy(() => import('../transcript/transcript.tab.js'), 'TranscriptTab'),
  }),
  createRoute({
    getParentRoute: () => card,
    path: 'diff',
    validateSearch: (search): { pull?: number; since?: string } => ({
      pull: numberIn(search.pull),
      since: textIn(search.since),
    }),
    component: lazy(() => import('../diff/diff.tab.js'), 'DiffTab'),
  }),
  createRoute({
    getParentRoute: () => card,
    path: 'evidence',
    validateSearch: (search): { check?: string } => ({ check: textIn(search.check) }),
    component: lazy(() => import('../evidence/evidence.tab.js'), 'EvidenceTab'),
  }),
  createRoute({
    getParentRoute: () => card,
    path: 'demo',
    component: lazy(() => import('../demos/demo.tab.js'), 'DemoTab'),
  }),
] as const;

export const cardRoutes = card.addChildren(cardTabs);
