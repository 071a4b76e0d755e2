import { useIntersection } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Board } from '#browser-contracts/board/v1/card_service';
import { RefusalNotice } from '../design/notice.view.js';
import { type Filter, useBoard } from './board.hook.js';
import classes from './board.module.css';
import columnClasses from './column.module.css';
import { ColumnTop, ColumnView } from './column.view.js';
import type { ColumnsProps } from './columns.view.js';
import { DragArea } from './drag-area.view.js';
import { type ColumnLayout, useFolding } from './folding.hook.js';
import { type Moving, useStreamedMoves } from './moves.hook.js';

interface Lane {
  id: string;
  head: ReactNode;
  filter: Filter;
}

const OWN_LANE =
  "A card stays in its epic's lane. To give it another epic, open it and change its parent.";

/** Shows the board in swimlanes. A card can be dragged only within its own lane. */
export function Lanes({ lanes, board, filter, moving, onAdd }: ColumnsProps & { lanes: Lane[] }) {
  const { layouts, crowded } = useFolding(board, moving.moves);
  return (
    <div className={classes.lanes} data-crowded={crowded || undefined}>
      <div>
        <div className={classes.heads}>
          {layouts.map((layout) => (
            <div
              key={layout.column.slug}
              className={columnClasses.column}
              data-folded={layout.folded || undefined}
            >
              <ColumnTop layout={layout} count={layout.boardColumn.cardCount} onAdd={onAdd} />
            </div>
          ))}
        </div>
        {lanes.map((lane) => (
          <LaneView
            key={lane.id}
            head={lane.head}
            filter={{ ...filter, ...lane.filter }}
            layouts={layouts}
            moving={moving}
          />
        ))}
      </div>
    </div>
  );
}

interface RowProps {
  filter: Filter;
  layouts: ColumnLayout[];
  moving: Moving;
}

/** A lane is loaded, and kept up to date, only while it is visible. */
function LaneView({ head, ...row }: RowProps & { head: ReactNode }) {
  const { ref, entry } = useIntersection();
  const { data, error } = useBoard(row.filter, entry?.isIntersecting ?? false);
  return (
    <div ref={ref} className={classes.lane} data-loading={!data || undefined}>
      <div className={classes.laneHead}>{head}</div>
      {data ? <Row {...row} board={data} /> : <RefusalNotice error={error} />}
    </div>
  );
}

function Row({ board, filter, layouts, moving }: RowProps & { board: Board }) {
  const own = new Set(board.columns.flatMap(({ cards }) => cards.map(({ key }) => key)));
  const moves = [
    ...useStreamedMoves(board),
    ...moving.moves.filter(({ card }) => own.has(card.key)),
  ];
  return (
    <DragArea onDrop={moving.move} confined={OWN_LANE}>
      <div className={classes.row}>
        {layouts.map((layout) => {
          const boardColumn = board.columns.find(({ slug }) => slug === layout.column.slug);
          return (
            boardColumn && (
              <ColumnView
                key={boardColumn.slug}
                layout={{ ...layout, boardColumn }}
                filter={filter}
                moves={moves}
                inLane
              />
            )
          );
        })}
      </div>
    </DragArea>
  );
}
