import { useLocalStorage, useViewportSize } from '@mantine/hooks';
import type { Board, BoardColumn } from '#browser-contracts/board/v1/card_service';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { useProject } from '../projects/project.hook.js';
import type { Move } from './moves.hook.js';

/** With less than this for each column, the board is crowded. */
const COMFORTABLE_WIDTH = 196;

// As in the style sheets, with the gap that follows each column.
const NARROWEST = 165;
const FOLDED = 37;
const MARGINS = 27;
const PHONE = 576;

export interface Berth {
  column: Column;
  drawn: BoardColumn;
  folded: boolean;
  onFold: (folded: boolean) => void;
}

/**
 * Fits the columns to the window. On a crowded board the empty ones fold. If that is not enough
 * the released one does, and then the done columns at the end are pinned while the rest scroll.
 */
export function useFolding(board: Board, moves: Move[]) {
  const { project, columnOf } = useProject();
  const width = useViewportSize().width || innerWidth;
  const crowded = board.columns.length * COMFORTABLE_WIDTH > width;
  const [choices, setChoices] = useLocalStorage<Record<string, boolean | undefined>>({
    key: `yardmaster.folded.${project.key}`,
    defaultValue: {},
    getInitialValueInEffect: false,
  });

  const isEmpty = ({ slug, cardCount }: BoardColumn) =>
    cardCount === 0 && !moves.some((move) => move.column === slug);
  const arrange = (tight: boolean) =>
    board.columns.flatMap((drawn): Berth[] => {
      const { slug } = drawn;
      const column = columnOf(slug);
      if (!column) return [];
      const foldsItself = crowded && (isEmpty(drawn) || (tight && column.role === 'released'));
      // Undoing a choice leaves the column to fold and unfold by itself again.
      const onFold = (folded: boolean) =>
        setChoices({ ...choices, [slug]: folded === foldsItself ? undefined : folded });
      return [{ column, drawn, folded: choices[slug] ?? foldsItself, onFold }];
    });
  const overflows = (berths: Berth[]) =>
    width >= PHONE &&
    berths.reduce((sum, { folded }) => sum + (folded ? FOLDED : NARROWEST), MARGINS) > width;

  const berths = arrange(overflows(arrange(false)));
  const firstPinned = berths.findLastIndex(({ column }) => !column.flags.includes('done')) + 1;
  const pinned = overflows(berths) ? berths.slice(firstPinned) : [];
  return { berths, pinned, crowded };
}
