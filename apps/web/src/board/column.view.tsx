import { useInfiniteQuery } from '@connectrpc/connect-query';
import { useDroppable } from '@dnd-kit/core';
import { Button, UnstyledButton } from '@mantine/core';
import { use, useState } from 'react';
import { type BoardColumn, CardService } from '#browser-contracts/board/v1/card_service';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { paging } from '../api/paging.hook.js';
import { ColumnMark } from '../cards/column.mark.js';
import { useProject } from '../projects/project.context.js';
import classes from './board.module.css';
import { ColumnHead, hintOf } from './column.head.js';
import { DragContext } from './drag.context.js';
import type { Landing } from './landing.js';
import { afterMoves, type Move } from './moves.hook.js';
import { Slot } from './slot.view.js';

const PAGE_SIZE = 100;

/** Once more is asked for, the column is read from its top: its first page's end keeps moving. */
function useCards(drawn: BoardColumn) {
  const { project } = useProject();
  const [longer, setLonger] = useState(false);
  const list = useInfiniteQuery(
    CardService.method.listCards,
    { project: project.key, column: drawn.slug, pageSize: PAGE_SIZE, pageToken: '' },
    { ...paging, enabled: longer, gcTime: 0 },
  );
  return {
    cards: list.data?.pages.flatMap((page) => page.cards) ?? drawn.cards,
    loading: list.isLoading || list.isFetchingNextPage,
    more: list.data ? list.hasNextPage : drawn.nextPageToken !== '',
    showMore: () => (longer ? void list.fetchNextPage() : setLonger(true)),
  };
}

interface Props {
  column: Column;
  drawn: BoardColumn;
  moves: Move[];
  folded: boolean;
  onFold: (folded: boolean) => void;
  onAdd?: () => void;
}

export function ColumnView({ column, drawn, moves, folded, onFold, onAdd }: Props) {
  const { slug, name } = column;
  const { columnOf } = useProject();
  const drag = use(DragContext);
  const { setNodeRef, isOver } = useDroppable({
    id: `column:${slug}`,
    data: { column: slug } satisfies Landing,
  });
  const read = useCards(drawn);
  const cards = afterMoves(slug, read.cards, moves);
  const count = drawn.cardCount + cards.length - read.cards.length;

  // Only a hint. A drop there still goes to the board, whose refusal says what would pass.
  const origin = drag && columnOf(drag.card.parking?.origin ?? drag.card.column);
  const closed =
    origin?.moves.length && ![origin.slug, drag?.card.column, ...origin.moves].includes(slug);

  return (
    <section
      ref={setNodeRef}
      className={classes.column}
      aria-label={name}
      data-folded={folded || undefined}
      data-target={drag?.landing?.column === slug || undefined}
      data-closed={closed || undefined}
    >
      {folded ? (
        <UnstyledButton className={classes.spine} title="Unfold" onClick={() => onFold(false)}>
          <ColumnMark slug={slug} />
          {name}
          <span className={classes.count}>{count.toLocaleString('en')}</span>
        </UnstyledButton>
      ) : (
        <>
          <ColumnHead
            column={column}
            agents={drawn.agents}
            count={count}
            onAdd={onAdd}
            onFold={() => onFold(true)}
          />
          <ul className={classes.cards}>
            {cards.map((card, index) => (
              <Slot key={card.key} card={card} next={cards[index + 1]?.key} column={slug} />
            ))}
            <li className={classes.slot} data-landing={isOver || undefined}>
              {count === 0 && <p className={classes.hint}>{hintOf(column, drawn.agents)}</p>}
              {read.more && (
                <Button
                  variant="subtle"
                  color="gray"
                  fullWidth
                  loading={read.loading}
                  onClick={read.showMore}
                >
                  Show more ({(count - cards.length).toLocaleString('en')})
                </Button>
              )}
            </li>
          </ul>
        </>
      )}
    </section>
  );
}
