import { useLocalStorage, useViewportSize } from '@mantine/hooks';
import type { Board, BoardColumn } from '#browser-contracts/board/v1/card_service';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { useProject } from '../projects/project.hook.js';
import type { Move } from './moves.hook.js';

/** The board counts as crowded if it has fewer pixels than this for each column. */
const COMFORTABLE_WIDTH = 196;

// These widths match the style sheets, and include the gap after each column.
const NARROWEST = 165;
const FOLDED = 37;
const MARGINS = 27;
const PHONE = 576;

export interface ColumnLayout {
  column: Column;
  boardColumn: BoardColumn;
  folded: boolean;
  onFold: (folded: boolean) => void;
}

/**
 * Fits the columns to the window. On a crowded board the empty columns fold. If that is not enough,
 * the released column folds too, and then the done columns at the end are pinned while the rest
 * scroll.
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
    board.columns.flatMap((boardColumn): ColumnLayout[] => {
      const { slug } = boardColumn;
      const column = columnOf(slug);
      if (!column) return [];
      const foldsItself =
        crowded && (isEmpty(boardColumn) || (tight && column.role === 'released'));
      // A choice that matches the automatic state is forgotten, so that the column folds and
      // unfolds by itself again.
      const onFold = (folded: boolean) =>
        setChoices({ ...choices, [slug]: folded === foldsItself ? undefined : folded });
      return [{ column, boardColumn, folded: choices[slug] ?? foldsItself, onFold }];
    });
  const overflows = (layouts: ColumnLayout[]) =>
    width >= PHONE &&
    layouts.reduce((sum, { folded }) => sum + (folded ? FOLDED : NARROWEST), MARGINS) > width;

  const layouts = arrange(overflows(arrange(false)));
  const firstPinned = layouts.findLastIndex(({ column }) => !column.flags.includes('done')) + 1;
  const pinned = overflows(layouts) ? layouts.slice(firstPinned) : [];
  return { layouts, pinned, crowded };
}
