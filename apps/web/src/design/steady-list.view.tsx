import {
  type ComponentProps,
  type ReactNode,
  useLayoutEffect,
  useRef,
  useState,
  useSyncExternalStore,
} from 'react';
import classes from './design.module.css';
import rowClasses from './rows.module.css';
import { createStore } from './store.js';

/**
 * A pointer that has rested this long, and not on a control, is assumed not to be about to click.
 */
const REST_MS = 5000;
const FIELDS = 'input, textarea, select';

/** The list that the pointer is in. */
const hoveredList = createStore<Element | null>(null);
let idleTimer: number | undefined;

/** Lets the rows close up and reorder now, after a change that the person is waiting to see. */
export const settleRows = () => hoveredList.set(null);

addEventListener('mousemove', ({ target }) => {
  if (!(target instanceof Element)) return;
  const list = target.closest('[data-steady]');
  // A row's menu or dialog, and the cover over a click, are outside the list's element, but do not
  // count as leaving it.
  if (!list && target.closest('[data-portal], [data-cover]')) return;
  hoveredList.set(list);
  settleWhenIdle();
});
addEventListener('keydown', ({ target }) => {
  if (!(target instanceof Element && target.matches(`[data-steady] :is(${FIELDS})`))) settleRows();
});
document.documentElement.addEventListener('mouseleave', settleRows);

function settleWhenIdle() {
  clearTimeout(idleTimer);
  idleTimer = window.setTimeout(() => {
    const aiming = `[data-steady] :is(button, ${FIELDS}):hover, [role=menu]:hover`;
    if (document.querySelector(aiming)) settleWhenIdle();
    else settleRows();
  }, REST_MS);
}

/**
 * Keeps a live list's rows from sliding under the pointer. While the pointer is in the list, a
 * removed row leaves a gap (it has no `item`), no row shrinks or changes place, and new rows come
 * last. `list` has the props for the element whose children are the rows.
 */
export function useSteadyRows<Item>(items: Item[], keyOf: (item: Item) => string) {
  const ref = useRef<HTMLUListElement>(null);
  const held = useSyncExternalStore(
    hoveredList.subscribe,
    () => ref.current !== null && hoveredList.get() === ref.current,
  );
  const present = new Map(items.map((item) => [keyOf(item), item]));
  const [drawn, setDrawn] = useState<string[]>([]);
  const keys = [...new Set([...(held ? drawn : []), ...present.keys()])];
  if (keys.join() !== drawn.join()) setDrawn(keys);

  useLayoutEffect(() => {
    if (!held) return undefined;
    const rows = Array.from(ref.current?.children ?? []) as HTMLElement[];
    const keepHeights = () => {
      const heights = rows.map((row) => row.getBoundingClientRect().height);
      for (const [index, row] of rows.entries()) row.style.minHeight = `${heights[index]}px`;
    };
    keepHeights();
    const observer = new ResizeObserver(keepHeights);
    for (const row of rows) observer.observe(row);
    return () => observer.disconnect();
  });
  useLayoutEffect(() => {
    if (held) return;
    for (const row of Array.from(ref.current?.children ?? []) as HTMLElement[]) {
      row.style.minHeight = '';
    }
  }, [held]);

  return {
    list: { ref, 'data-steady': true },
    rows: keys.map((key) => ({ key, item: present.get(key) })),
  };
}

interface Props<Item> extends Omit<ComponentProps<'ul'>, 'children' | 'ref'> {
  items: Item[] | undefined;
  /** A row whose buttons come to mean something else needs another key. */
  keyOf: (item: Item) => string;
  /** Gives the name by which a screen reader announces a row. */
  nameOf?: (item: Item) => string;
  children: (item: Item) => ReactNode;
}

/** Any live list with buttons in its rows uses this, so that no row slides under the pointer. */
export function SteadyList<Item>({ items = [], keyOf, nameOf, children, ...props }: Props<Item>) {
  const { list, rows } = useSteadyRows(items, keyOf);
  return (
    <ul className={rowClasses.rows} {...props} {...list}>
      {rows.map(({ key, item }) =>
        item ? (
          <li key={key} aria-label={nameOf?.(item)}>
            {children(item)}
          </li>
        ) : (
          <li key={key} className={classes.gap} aria-hidden />
        ),
      )}
    </ul>
  );
}

export const byId = ({ id }: { id: string }) => id;
