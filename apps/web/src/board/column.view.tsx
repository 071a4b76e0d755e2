import { useDroppable } from '@dnd-kit/core';
import { UnstyledButton } from '@mantine/core';
import { use } from 'react';
import { ColumnMark } from '../cards/card-marks.view.js';
import { CardList } from './card-list.view.js';
import { ColumnHead, hintOf } from './column-head.view.js';
import classes from './column.module.css';
import { DragContext } from './drag-area.view.js';
import type { Berth } from './folding.hook.js';
import type { Landing } from './drop-target.js';
import { afterMoves, type Move } from './moves.hook.js';
import { choosesAll, type Filter, useColumnCards } from './board.hook.js';

interface Props {
  berth: Berth;
  filter: Filter;
  moves: Move[];
  pinned?: boolean;
  /** In a lane the heads are drawn once, above all the lanes. */
  inLane?: boolean;
  onAdd?: (column: string) => void;
}

export function ColumnView({ berth, filter, moves, pinned, inLane, onAdd }: Props) {
  const { column, drawn, folded } = berth;
  const { slug, name } = column;
  const drag = use(DragContext);
  const { setNodeRef, isOver } = useDroppable({
    id: `column:${slug}`,
    data: { column: slug, pinned } satisfies Landing,
  });
  const read = useColumnCards(drawn, filter);
  const cards = afterMoves(slug, read.cards, moves);
  const count = drawn.cardCount + cards.length - read.cards.length;

  return (
    <section
      ref={setNodeRef}
      className={classes.column}
      aria-label={inLane ? undefined : name}
      data-column={slug}
      data-folded={folded || undefined}
      data-target={drag?.landing?.column === slug || undefined}
      data-gate={drag?.gateOf(slug)?.state}
    >
      {!inLane && <ColumnTop berth={berth} count={count} onAdd={onAdd} />}
      {inLane && folded && count > 0 && <span className={classes.count}>{count}</span>}
      {!folded && (
        <CardList {...read} column={slug} cards={cards} count={count}>
          <div className={classes.slot} data-landing={isOver || undefined}>
            {count === 0 && choosesAll(filter) && (
              <p className={classes.hint}>{hintOf(column, drawn.agents)}</p>
            )}
          </div>
        </CardList>
      )}
    </section>
  );
}

export function ColumnTop({
  berth,
  count,
  onAdd,
}: Pick<Props, 'berth' | 'onAdd'> & { count: number }) {
  const { column, drawn, folded, onFold } = berth;
  if (!folded) {
    return (
      <ColumnHead
        column={column}
        agents={drawn.agents}
        count={count}
        onAdd={onAdd}
        onFold={() => onFold(true)}
      />
    );
  }
  return (
    <UnstyledButton
      className={classes.spine}
      title={`Unfold ${column.name}`}
      onClick={() => onFold(false)}
    >
      <ColumnMark slug={column.slug} />
      <bdi>{column.name}</bdi>
      <span className={classes.count}>{count.toLocaleString('en')}</span>
    </UnstyledButton>
  );
}
