import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import type { Card } from '#browser-contracts/board/v1/card';
import { useSteadyRows } from '../design/steady-list.view.js';
import classes from './column.module.css';
import { DraggableCard } from './draggable-card.view.js';
import { useListing } from './listings.js';

const USUAL_HEIGHT = 104;

/** The next page is loaded when only this many cards are left below the rendered ones. */
const LOAD_MORE_WITHIN = 8;

interface Props {
  column: string;
  cards: Card[];
  /** The number of cards in the whole column, including those that are not loaded. */
  count: number;
  more: boolean;
  canLoadMore: boolean;
  loadMore: () => void;
  children: ReactNode;
}

/** Renders the visible cards, and a few beyond them for the keyboard to step to. */
export function CardList({ column, cards, count, more, canLoadMore, loadMore, children }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  useListing(cards, more);
  const { list, rows } = useSteadyRows(cards, ({ key }) => key);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => rows[index]?.key ?? index,
    estimateSize: () => USUAL_HEIGHT,
    overscan: 3,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();

  const nearTheEnd = (items.at(-1)?.index ?? 0) + LOAD_MORE_WITHIN >= cards.length;
  const onNearTheEnd = useEffectEvent(loadMore);
  useEffect(() => {
    if (nearTheEnd && canLoadMore) onNearTheEnd();
  }, [nearTheEnd, canLoadMore, cards.length]);

  // Padding, not a transform, takes the place of the other cards, because the drag library ignores
  // transforms.
  const paddingTop = items[0]?.start ?? 0;
  const paddingBottom = virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0);
  return (
    <div ref={scroller} className={classes.cards}>
      <ul {...list} style={{ paddingTop, paddingBottom }}>
        {items.map(({ index, key, size }) => {
          const card = rows[index]?.item;
          if (!card)
            return <li key={key} className={classes.gap} style={{ height: size }} aria-hidden />;
          return (
            <DraggableCard
              key={key}
              card={card}
              next={cards[cards.indexOf(card) + 1]?.key}
              column={column}
              index={index}
              count={count}
              measure={virtualizer.measureElement}
            />
          );
        })}
      </ul>
      {more && <p className={classes.more}>{(count - cards.length).toLocaleString('en')} more</p>}
      {children}
    </div>
  );
}
