import { useState } from 'react';
import { flushSync } from 'react-dom';
import type { Card } from '#browser-contracts/board/v1/card';
import { notifyOfRefusal } from '../api/command.hook.js';
import { refresh } from '../api/query.client.js';
import { moveCard } from '../cards/card.commands.js';
import { useProject } from '../projects/project.context.js';
import type { Landing } from './landing.js';

export type Move = Landing & { card: Card };

export const handleIdOf = ({ key }: Card) => `handle-${key}`;

/**
 * Moves that the board has not confirmed. They are laid over what was read and never written into
 * it, so a refused one rolls back by being forgotten, whatever else has changed meanwhile.
 */
export function useMoves() {
  const { columnOf } = useProject();
  const [moves, setMoves] = useState<Move[]>([]);

  async function send(card: Card, landing: Landing) {
    const to = columnOf(landing.column);
    if (!to) return;
    const move = { ...landing, card };
    setMoves((others) => [...others, move]);
    try {
      if (await moveCard(card, to, landing.before)) await refresh();
    } catch (error) {
      notifyOfRefusal(`${card.key} was not moved`, error);
    }
    const focused = document.activeElement?.id === handleIdOf(card);
    flushSync(() => setMoves((all) => all.filter((other) => other !== move)));
    // A card that has gone back to its column is a new element, and the keyboard would lose it.
    if (focused) document.getElementById(handleIdOf(card))?.focus();
  }

  return { moves, move: (card: Card, landing: Landing) => void send(card, landing) };
}

export function afterMoves(column: string, cards: Card[], moves: Move[]) {
  return moves.reduce((standing, move) => {
    const others = standing.filter(({ key }) => key !== move.card.key);
    if (move.column !== column) return others;
    const index = others.findIndex(({ key }) => key === move.before);
    return others.toSpliced(index < 0 ? others.length : index, 0, move.card);
  }, cards);
}
