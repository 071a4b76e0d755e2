import { useIntersection } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Board } from '#browser-contracts/board/v1/card_service';
import { RefusalNotice } from '../design/notice.view.js';
import classes from './board.module.css';
import columnClasses from './column.module.css';
import { ColumnTop, ColumnView } from './column.view.js';
import type { ColumnsProps } from './columns.view.js';
import { DragArea } from './drag-area.view.js';
import { type Berth, useFolding } from './folding.hook.js';
import { type Moving, useHeardMoves } from './moves.hook.js';
import { type Filter, useBoard } from './board.hook.js';

interface Lane {
  id: string;
  head: ReactNode;
  filter: Filter;
}

const OWN_LANE =
  "A card stays in its epic's lane. To give it another epic, open it and change its parent.";

/** The board in rows, under one row of heads. A card is dragged within its own lane. */
export function Lanes({ lanes, board, filter, moving, onAdd }: ColumnsProps & { lanes: Lane[] }) {
  const { berths, crowded } = useFolding(board, moving.moves);
  return (
    <div className={classes.lanes} data-crowded={crowded || undefined}>
      <div>
        <div className={classes.heads}>
          {berths.map((berth) => (
            <div
              key={berth.column.slug}
              className={columnClasses.column}
              data-folded={berth.folded || undefined}
            >
              <ColumnTop berth={berth} count={berth.drawn.cardCount} onAdd={onAdd} />
            </div>
          ))}
        </div>
        {lanes.map((lane) => (
          <LaneView
            key={lane.id}
            head={lane.head}
            filter={{ ...filter, ...lane.filter }}
            berths={berths}
            moving={moving}
          />
        ))}
      </div>
    </div>
  );
}

interface RowProps {
  filter: Filter;
  berths: Berth[];
  moving: Moving;
}

/** Only the lanes in sight are read, and kept up to date. */
function LaneView({ head, ...row }: RowProps & { head: ReactNode }) {
  const { ref, entry } = useIntersection();
  const { data, error } = useBoard(row.filter, entry?.isIntersecting ?? false);
  return (
    <div ref={ref} className={classes.lane} data-unread={!data || undefined}>
      <div className={classes.laneHead}>{head}</div>
      {data ? <Row {...row} board={data} /> : <RefusalNotice error={error} />}
    </div>
  );
}

function Row({ board, filter, berths, moving }: RowProps & { board: Board }) {
  const own = new Set(board.columns.flatMap(({ cards }) => cards.map(({ key }) => key)));
  const moves = [...useHeardMoves(board), ...moving.moves.filter(({ card }) => own.has(card.key))];
  return (
    <DragArea onDrop={moving.move} confined={OWN_LANE}>
      <div className={classes.row}>
        {berths.map((berth) => {
          const drawn = board.columns.find(({ slug }) => slug === berth.column.slug);
          return (
            drawn && (
              <ColumnView
                key={drawn.slug}
                berth={{ ...berth, drawn }}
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
