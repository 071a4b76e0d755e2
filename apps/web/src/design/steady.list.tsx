import type { ComponentProps, ReactNode } from 'react';
import classes from './design.module.css';
import rowClasses from './rows.module.css';
import { useSteadyRows } from './steady.hook.js';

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
