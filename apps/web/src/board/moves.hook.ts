import { notifications } from '@mantine/notifications';
import { useState } from 'react';
import { flushSync } from 'react-dom';
import type { Card } from '#browser-contracts/board/v1/card';
import type { Board } from '#browser-contracts/board/v1/card_service';
import { NOTICE, notifyOfRefusal } from '../design/command.hook.js';
import { refresh } from '../api/query-client.js';
import { moveCard } from '../cards/card-commands.js';
import { settleRows } from '../design/steady-list.view.js';
import { useProject } from '../projects/project.hook.js';
import type { Landing } from './drop-target.js';
import { usePlaces } from '../projects/watch.hook.js';

export type Move = Landing & { card: Card };

export interface Moving {
  moves: Move[];
  /** Resolves once the move is confirmed or rolled back. */
  move: (card: Card, landing: Landing) => Promise<void>;
}

export const UNORDERED =
  'Parked cards keep the places that they have in their own columns, so they cannot be reordered here.';

export function explainStay({ key }: Card, message: string) {
  notifications.show({ ...NOTICE, title: `${key} was not moved`, message });
}

/** A card that changes its column is a new element, and the keyboard would lose it. */
function keepingFocus({ key }: Card, draw: () => void) {
  const part = [`[data-card="${key}"] [data-title]`, `[data-card="${key}"] [data-handle]`].find(
    (selector) => document.activeElement?.matches(selector),
  );
  if (!part) return draw();
  flushSync(draw);
  const element = document.querySelector<HTMLElement>(part);
  element?.focus({ preventScroll: true });
  // Out of sight it would soon be drawn no more.
  element?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/**
 * Moves that the board has not confirmed. They are laid over what was read and never written into
 * it, so a refused one rolls back by being forgotten, whatever else has changed meanwhile.
 */
export function useMoves(): Moving {
  const { columnOf } = useProject();
  const [moves, setMoves] = useState<Move[]>([]);

  async function send(card: Card, landing: Landing) {
    const to = columnOf(landing.column);
    if (!to) return;
    if (to.role === 'blocked' && card.column === to.slug) return explainStay(card, UNORDERED);
    const move = { ...landing, card };
    settleRows();
    keepingFocus(card, () => setMoves((others) => [...others, move]));
    try {
      if (await moveCard(card, to, landing.before)) await refresh();
    } catch (error) {
      notifyOfRefusal(`${card.key} was not moved`, error);
    }
    settleRows();
    keepingFocus(card, () => setMoves((all) => all.filter((other) => other !== move)));
  }

  return { moves, move: send };
}

/** Moves that the project's stream has told of, and that this reading of the board lacks. */
export function useHeardMoves({ columns }: Board): Move[] {
  const places = usePlaces();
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
  return moves.reduce((standing, move) => {
    const others = standing.filter(({ key }) => key !== move.card.key);
    if (move.column !== column) return others;
    const index = others.findIndex(({ key }) => key === move.before);
    return others.toSpliced(index < 0 ? others.length : index, 0, move.card);
  }, cards);
}
