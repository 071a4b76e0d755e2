import type { ComponentProps, ReactNode } from 'react';
import classes from './design.module.css';
import { useSteadyRows } from './steady.hook.js';

interface Props<Item> extends Omit<ComponentProps<'ul'>, 'children' | 'ref'> {
  items: Item[];
  /** A row whose buttons come to mean something else needs another key. */
  keyOf: (item: Item) => string;
  children: (item: Item) => ReactNode;
}

/** For any live list with buttons in its rows: they stand still while the pointer is among them. */
export function SteadyList<Item>({ items, keyOf, children, ...props }: Props<Item>) {
  const { list, rows } = useSteadyRows(items, keyOf);
  return (
    <ul {...props} {...list}>
      {rows.map(({ key, item }) => (
        <li key={key} className={item ? undefined : classes.gap} aria-hidden={!item || undefined}>
          {item && children(item)}
        </li>
      ))}
    </ul>
  );
}
