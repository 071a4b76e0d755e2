import { UnstyledButton } from '@mantine/core';
import { useRef } from 'react';
import type { Board } from '#browser-contracts/board/v1/card_service';
import type { Filter } from './board.hook.js';
import classes from './board.module.css';
import columnClasses from './column.module.css';
import { ColumnView } from './column.view.js';
import { DragArea } from './drag-area.view.js';
import { type ColumnLayout, useFolding } from './folding.hook.js';
import { type Moving, useStreamedMoves } from './moves.hook.js';

export interface ColumnsProps {
  board: Board;
  filter: Filter;
  moving: Moving;
  onAdd: (column: string) => void;
}

export function Columns({ board, filter, moving, onAdd }: ColumnsProps) {
  const moves = [...useStreamedMoves(board), ...moving.moves];
  const { layouts, pinned, crowded } = useFolding(board, moves);
  const scroller = useRef<HTMLDivElement>(null);
  const scrolling = layouts.filter((layout) => !pinned.includes(layout));
  const jumpTo = (index: number) =>
    scroller.current?.children[index]?.scrollIntoView({ inline: 'center', block: 'nearest' });
  const draw = (layout: ColumnLayout) => (
    <ColumnView
      key={layout.column.slug}
      layout={layout}
      filter={filter}
      moves={moves}
      pinned={pinned.includes(layout)}
      onAdd={onAdd}
    />
  );

  return (
    <DragArea onDrop={moving.move}>
      <nav
        className={classes.jumps}
        aria-label="Columns"
        data-needed={pinned.length > 0 || undefined}
      >
        {scrolling.map(
          ({ column, boardColumn, folded }, index) =>
            !folded && (
              <UnstyledButton key={column.slug} onClick={() => jumpTo(index)}>
                <bdi>{column.name}</bdi>{' '}
                <span className={columnClasses.count}>
                  {boardColumn.cardCount.toLocaleString('en')}
                </span>
              </UnstyledButton>
            ),
        )}
      </nav>
      <div className={classes.board} data-crowded={crowded || undefined}>
        <div ref={scroller} className={classes.columns}>
          {scrolling.map(draw)}
        </div>
        {pinned.length > 0 && <div className={classes.pinned}>{pinned.map(draw)}</div>}
      </div>
    </DragArea>
  );
}
