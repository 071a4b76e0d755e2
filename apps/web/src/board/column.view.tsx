import { useDroppable } from '@dnd-kit/core';
import { UnstyledButton } from '@mantine/core';
import { use } from 'react';
import { ColumnMark } from '../cards/card-marks.view.js';
import { type Filter, isUnfiltered, useColumnCards } from './board.hook.js';
import { CardList } from './card-list.view.js';
import { ColumnHead, hintOf } from './column-head.view.js';
import classes from './column.module.css';
import { DragContext } from './drag-area.view.js';
import type { DropTarget } from './drop-target.js';
import type { ColumnLayout } from './folding.hook.js';
import { afterMoves, type Move } from './moves.hook.js';

interface Props {
  layout: ColumnLayout;
  filter: Filter;
  moves: Move[];
  pinned?: boolean;
  /** In a lane a column has no head, because the heads are rendered once, above all the lanes. */
  inLane?: boolean;
  onAdd?: (column: string) => void;
}

export function ColumnView({ layout, filter, moves, pinned, inLane, onAdd }: Props) {
  const { column, boardColumn, folded } = layout;
  const { slug, name } = column;
  const drag = use(DragContext);
  const { setNodeRef, isOver } = useDroppable({
    id: `column:${slug}`,
    data: { column: slug, pinned } satisfies DropTarget,
  });
  const read = useColumnCards(boardColumn, filter);
  const cards = afterMoves(slug, read.cards, moves);
  const count = boardColumn.cardCount + cards.length - read.cards.length;

  return (
    <section
      ref={setNodeRef}
      className={classes.column}
      aria-label={inLane ? undefined : name}
      data-column={slug}
      data-folded={folded || undefined}
      data-target={drag?.target?.column === slug || undefined}
      data-gate={drag?.gateOf(slug)?.state}
    >
      {!inLane && <ColumnTop layout={layout} count={count} onAdd={onAdd} />}
      {inLane && folded && count > 0 && <span className={classes.count}>{count}</span>}
      {!folded && (
        <CardList {...read} column={slug} cards={cards} count={count}>
          <div className={classes.slot} data-drop-before={isOver || undefined}>
            {count === 0 && isUnfiltered(filter) && (
              <p className={classes.hint}>{hintOf(column, boardColumn.agents)}</p>
            )}
          </div>
        </CardList>
      )}
    </section>
  );
}

export function ColumnTop({
  layout,
  count,
  onAdd,
}: Pick<Props, 'layout' | 'onAdd'> & { count: number }) {
  const { column, boardColumn, folded, onFold } = layout;
  if (!folded) {
    return (
      <ColumnHead
        column={column}
        agents={boardColumn.agents}
        count={count}
        onAdd={onAdd}
        onFold={() => onFold(true)}
      />
    );
  }
  return (
    <UnstyledButton
      className={classes.folded}
      title={`Unfold ${column.name}`}
      onClick={() => onFold(false)}
    >
      <ColumnMark slug={column.slug} />
      <bdi>{column.name}</bdi>
      <span className={classes.count}>{count.toLocaleString('en')}</span>
    </UnstyledButton>
  );
}
