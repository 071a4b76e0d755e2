import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { project } from './parent.routes.js';
import { numberIn, textIn } from './search.js';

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
  component: lazy(() => import('../card-page/card.layout.js'), 'CardLayout'),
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

export const cardRoutes = card.addChildren([
  view('/'),
  view('overview'),
  view('transcript'),
  view('report'),
  view('diff'),
  view('evidence'),
  view('demo'),
  view('details'),
]);
