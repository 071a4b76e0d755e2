import { type ReactNode, useLayoutEffect, useRef } from 'react';
import classes from './report.module.css';

export interface Note {
  key: string;
  /** The range is unset if the note's passage is gone. Such a note is shown at the top. */
  range?: Range;
  /**
   * If there is no room for a margin, a floating note is shown under its passage, not after the
   * report.
   */
  floats?: boolean;
  content: ReactNode;
}

const GAP = 8;

const topOf = ({ range }: Note) => range?.getBoundingClientRect().top ?? 0;

/** Places each note level with its passage, or as close below it as the earlier notes allow. */
export function Margin({ notes, beside }: { notes: Note[]; beside: Document }) {
  const list = useRef<HTMLUListElement>(null);
  const ordered = notes.toSorted((one, other) => topOf(one) - topOf(other));
  useLayoutEffect(() => {
    const items = Array.from(list.current?.children ?? []) as HTMLElement[];
    function arrange() {
      const tops = ordered.map(topOf);
      const heights = items.map((item) => item.offsetHeight);
      let [bottom, floor] = [0, 0];
      for (const [index, item] of items.entries()) {
        const space = Math.max(index === 0 ? 0 : GAP, (tops[index] ?? 0) - bottom);
        item.style.setProperty('--space', `${space}px`);
        bottom += space + (heights[index] ?? 0);
        const note = ordered[index];
        if (!note?.floats) continue;
        const under = Math.max(floor, note.range?.getBoundingClientRect().bottom ?? 0) + GAP;
        item.style.setProperty('--under', `${under}px`);
        floor = under + (heights[index] ?? 0);
      }
    }
    arrange();
    const observer = new ResizeObserver(arrange);
    for (const element of [beside.documentElement, ...items]) observer.observe(element);
    return () => observer.disconnect();
  });
  return (
    <ul ref={list} className={classes.margin} aria-label="Comments">
      {ordered.map(({ key, floats, content }) => (
        <li key={key} data-floats={floats}>
          {content}
        </li>
      ))}
    </ul>
  );
}
