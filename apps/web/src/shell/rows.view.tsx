import type { ReactNode } from 'react';
import design from '../design/design.module.css';
import { useSteadyRows } from '../design/steady.hook.js';
import classes from '../settings/rows.module.css';

interface Props<Item> {
  label: string;
  items: Item[];
  /** What a screen reader calls a row. */
  nameOf: (item: Item) => string;
  children: (item: Item) => ReactNode;
}

/** A list of people, machines or tokens. Its rows stand still while the pointer is among them. */
export function Rows<Item extends { id: string }>({ label, items, nameOf, children }: Props<Item>) {
  const { list, rows } = useSteadyRows(items, ({ id }) => id);
  return (
    <ul className={classes.rows} aria-label={label} {...list}>
      {rows.map(({ key, item }) =>
        item ? (
          <li key={key} aria-label={nameOf(item)}>
            {children(item)}
          </li>
        ) : (
          <li key={key} className={design.gap} aria-hidden />
        ),
      )}
    </ul>
  );
}
