import { useNavigate, useSearch } from '@tanstack/react-router';
import { createContext, use } from 'react';
import type { Card } from '#browser-contracts/board/v1/card';

export const CardContext = createContext<Card | undefined>(undefined);

export function useCard() {
  const card = use(CardContext);
  if (!card) throw new Error("Only the tabs of a card's page have a card.");
  return card;
}

/** Returns the URL parameters that both panes share, and a function to change some of them. */
export function useCardSearch() {
  const search = useSearch({ from: '/shell/projects/$project/cards/$card' });
  const navigate = useNavigate();
  const change = (fields: typeof search, { replace = false } = {}) =>
    void navigate({ to: '.', search: (before) => ({ ...before, ...fields }), replace });
  return [search, change] as const;
}
