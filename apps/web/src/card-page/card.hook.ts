import { useNavigate, useSearch } from '@tanstack/react-router';
import { createContext, use } from 'react';
import { type Card, CardSchema } from '#browser-contracts/board/v1/card';
import { cards, maskOf } from '../api/clients.js';
import type { Holder } from '../cards/card-fields.view.js';

export const CardContext = createContext<Card | undefined>(undefined);

export function useCard() {
  const card = use(CardContext);
  if (!card) throw new Error("Only the tabs of a card's page have a card.");
  return card;
}

export type CardChange = Partial<Omit<Card, '$typeName' | '$unknown' | 'assignee'>> & {
  assignee?: Holder;
};

export function updateCard(card: string, version: number, fields: CardChange) {
  return cards.updateCard({ card, version, fields, updateMask: maskOf(CardSchema, fields) });
}

/** The part of the address that both panes share. A change to it leaves the rest as it is. */
export function useAddress() {
  const search = useSearch({ from: '/shell/projects/$project/cards/$card' });
  const navigate = useNavigate();
  const change = (fields: typeof search, { replace = false } = {}) =>
    void navigate({ to: '.', search: (before) => ({ ...before, ...fields }), replace });
  return [search, change] as const;
}
