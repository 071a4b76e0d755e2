import { useNavigate, useSearch } from '@tanstack/react-router';

/** The part of the address that both panes share. A change to it leaves the rest as it is. */
export function useAddress() {
  const search = useSearch({ from: '/shell/projects/$project/cards/$card' });
  const navigate = useNavigate();
  const change = (fields: typeof search, { replace = false } = {}) =>
    void navigate({ to: '.', search: (before) => ({ ...before, ...fields }), replace });
  return [search, change] as const;
}
