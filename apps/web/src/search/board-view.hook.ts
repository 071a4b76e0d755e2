import { useNavigate, useSearch } from '@tanstack/react-router';

export const FACETS = ['type', 'priority', 'assignee', 'tag', 'epic', 'state'] as const;
export type Facet = (typeof FACETS)[number];

/** The filters and the grouping in a board's URL. A facet's values are joined by commas. */
export type BoardView = Partial<Record<Facet | 'q', string>> & { group?: 'epic' };

export const valuesOf = (view: BoardView, facet: Facet) => view[facet]?.split(',') ?? [];

export const isFiltered = (view: BoardView) =>
  Boolean(view.q) || FACETS.some((facet) => view[facet]);

/** Returns the fields of GetBoard and ListCards that filter for the view's cards. */
export function requestOf(view: BoardView) {
  if (!isFiltered(view)) return {};
  return {
    query: view.q,
    filter: {
      types: valuesOf(view, 'type'),
      priorities: valuesOf(view, 'priority'),
      assignees: valuesOf(view, 'assignee'),
      tags: valuesOf(view, 'tag'),
      epics: valuesOf(view, 'epic'),
      states: valuesOf(view, 'state'),
    },
  };
}

export function useBoardView() {
  const view = useSearch({ from: '/shell/projects/$project/' });
  const navigate = useNavigate({ from: '/projects/$project/' });
  return {
    view,
    change: (change: BoardView, { replace = false } = {}) =>
      void navigate({ search: (before) => ({ ...before, ...change }), replace }),
    clear: () => void navigate({ search: ({ group }) => ({ group }) }),
  };
}
