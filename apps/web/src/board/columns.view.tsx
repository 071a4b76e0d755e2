import { UnstyledButton } from '@mantine/core';
import { useRef } from 'react';
import type { Board } from '#browser-contracts/board/v1/card_service';
import classes from './board.module.css';
import columnClasses from './column.module.css';
import { ColumnView } from './column.view.js';
import { DragArea } from './drag-area.view.js';
import { type Berth, useFolding } from './folding.hook.js';
import { type Moving, useHeardMoves } from './moves.hook.js';
import type { Filter } from './board.hook.js';

export interface ColumnsProps {
  board: Board;
  filter: Filter;
  moving: Moving;
  onAdd: (column: string) => void;
}

export function Columns({ board, filter, moving, onAdd }: ColumnsProps) {
  const moves = [...useHeardMoves(board), ...moving.moves];
  const { berths, pinned, crowded } = useFolding(board, moves);
  const scroller = useRef<HTMLDivElement>(null);
  const scrolling = berths.filter((berth) => !pinned.includes(berth));
  const jumpTo = (index: number) =>
    scroller.current?.children[index]?.scrollIntoView({ inline: 'center', block: 'nearest' });
  const draw = (berth: Berth) => (
    <ColumnView
      key={berth.column.slug}
      berth={berth}
      filter={filter}
      moves={moves}
      pinned={pinned.includes(berth)}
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
          ({ column, drawn, folded }, index) =>
            !folded && (
              <UnstyledButton key={column.slug} onClick={() => jumpTo(index)}>
                <bdi>{column.name}</bdi>{' '}
                <span className={columnClasses.count}>{drawn.cardCount.toLocaleString('en')}</span>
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
