import { textIn } from '../routes/parent-routes.js';
import { useNavigate, useSearch } from '@tanstack/react-router';

const FACETS = ['type', 'priority', 'assignee', 'tag', 'epic', 'state'] as const;
export type Facet = (typeof FACETS)[number];

/** What a board's address says of it. A facet's values are joined by commas. */
type View = Partial<Record<Facet | 'q', string>> & { group?: 'epic' };

export function readView(search: Record<string, unknown>): View {
  return {
    ...Object.fromEntries(
      ['q', ...FACETS].map((name) => [name, textIn(search[name]) || undefined]),
    ),
    group: search.group === 'epic' ? 'epic' : undefined,
  };
}

export const valuesOf = (view: View, facet: Facet) => view[facet]?.split(',') ?? [];

export const isFiltered = (view: View) => Boolean(view.q) || FACETS.some((facet) => view[facet]);

/** The fields of GetBoard and ListCards that choose the view's cards. */
export function requestOf(view: View) {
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

export function useView() {
  const view = useSearch({ from: '/shell/projects/$project/' });
  const navigate = useNavigate({ from: '/projects/$project/' });
  return {
    view,
    change: (change: View, { replace = false } = {}) =>
      void navigate({ search: (before) => ({ ...before, ...change }), replace }),
    clear: () => void navigate({ search: ({ group }) => ({ group }) }),
  };
}
