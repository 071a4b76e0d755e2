import { notifications } from '@mantine/notifications';
import { useState } from 'react';
import { flushSync } from 'react-dom';
import type { Card } from '#browser-contracts/board/v1/card';
import type { Board } from '#browser-contracts/board/v1/card_service';
import { refresh } from '../api/query-client.js';
import { moveCard } from '../cards/card-commands.js';
import { NOTICE, notifyOfRefusal } from '../design/command.hook.js';
import { settleRows } from '../design/steady-list.view.js';
import { useProject } from '../projects/project.hook.js';
import { useStreamedPlaces } from '../projects/watch.hook.js';
import type { DropTarget } from './drop-target.js';

export type Move = DropTarget & { card: Card };

export interface Moving {
  moves: Move[];
  /** Resolves once the move is confirmed or rolled back. */
  move: (card: Card, target: DropTarget) => Promise<void>;
}

export const UNORDERED =
  'Parked cards keep the places that they have in their own columns, so they cannot be reordered here.';

export function explainStay({ key }: Card, message: string) {
  notifications.show({ ...NOTICE, title: `${key} was not moved`, message });
}

/**
 * A card that changes its column becomes a new element, so the focus has to be given back to it.
 */
function keepingFocus({ key }: Card, draw: () => void) {
  const part = [`[data-card="${key}"] [data-title]`, `[data-card="${key}"] [data-handle]`].find(
    (selector) => document.activeElement?.matches(selector),
  );
  if (!part) return draw();
  flushSync(draw);
  const element = document.querySelector<HTMLElement>(part);
  element?.focus({ preventScroll: true });
  // If the card stayed out of sight, the virtual list would soon remove its element.
  element?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/**
 * Optimistic updates: moves that the board has not confirmed yet. They are laid over the query's
 * data and never written into it, so a refused move is rolled back by forgetting it, whatever else
 * has changed meanwhile.
 */
export function useMoves(): Moving {
  const { columnOf } = useProject();
  const [moves, setMoves] = useState<Move[]>([]);

  async function send(card: Card, target: DropTarget) {
    const to = columnOf(target.column);
    if (!to) return;
    if (to.role === 'blocked' && card.column === to.slug) return explainStay(card, UNORDERED);
    const move = { ...target, card };
    settleRows();
    keepingFocus(card, () => setMoves((others) => [...others, move]));
    try {
      if (await moveCard(card, to, target.before)) await refresh();
    } catch (error) {
      notifyOfRefusal(`${card.key} was not moved`, error);
    }
    settleRows();
    keepingFocus(card, () => setMoves((all) => all.filter((other) => other !== move)));
  }

  return { moves, move: send };
}

/** Returns the moves that the project's stream has reported and the loaded board still lacks. */
export function useStreamedMoves({ columns }: Board): Move[] {
  const places = useStreamedPlaces();
  return columns
    .flatMap(({ cards }) => cards)
    .flatMap((card) => {
      const { column, rank } = places.get(card.key) ?? card;
      if (column === card.column && rank === card.rank) return [];
      const before = columns
        .find(({ slug }) => slug === column)
        ?.cards.find((other) => other !== card && other.rank > rank)?.key;
      return [{ card, column, before }];
    });
}

export function afterMoves(column: string, cards: Card[], moves: Move[]) {
  return moves.reduce((ordered, move) => {
    const others = ordered.filter(({ key }) => key !== move.card.key);
    if (move.column !== column) return others;
    const index = others.findIndex(({ key }) => key === move.before);
    return others.toSpliced(index < 0 ? others.length : index, 0, move.card);
  }, cards);
}
