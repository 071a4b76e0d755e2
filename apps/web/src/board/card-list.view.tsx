import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import type { Card } from '#browser-contracts/board/v1/card';
import { useSteadyRows } from '../design/steady-list.view.js';
import classes from './column.module.css';
import { useListing } from './listings.js';
import { Slot } from './draggable-card.view.js';

const USUAL_HEIGHT = 104;

/** The next page is read when this few cards are left below those that are drawn. */
const READ_AHEAD = 8;

interface Props {
  column: string;
  cards: Card[];
  /** Of the whole column, however much of it has been read. */
  count: number;
  more: boolean;
  mayReadOn: boolean;
  readOn: () => void;
  children: ReactNode;
}

/** Draws the cards that are in sight, and a few beyond them for the keyboard to step to. */
export function CardList({ column, cards, count, more, mayReadOn, readOn, children }: Props) {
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

  const nearTheEnd = (items.at(-1)?.index ?? 0) + READ_AHEAD >= cards.length;
  const onNearTheEnd = useEffectEvent(readOn);
  useEffect(() => {
    if (nearTheEnd && mayReadOn) onNearTheEnd();
  }, [nearTheEnd, mayReadOn, cards.length]);

  // Padding stands in for the other cards: a drag takes no account of transforms.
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
            <Slot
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
