import { useNavigate, useSearch } from '@tanstack/react-router';
import type { View } from './view.js';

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
