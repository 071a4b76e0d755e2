import { createContext, use } from 'react';
import { type Card, CardSchema } from '#browser-contracts/board/v1/card';
import { cards } from '../api/rpc.client.js';
import { maskOf } from '../api/update-mask.js';
import type { Holder } from '../cards/card.fields.js';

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
