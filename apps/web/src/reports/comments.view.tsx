import { Button, Text } from '@mantine/core';
import { IconMessagePlus } from '@tabler/icons-react';
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { Anchor } from '#anchors';
import type { ReportComment } from '#browser-contracts/review/v1/report';
import { useCard } from '../card-page/card.hook.js';
import { useProject } from '../projects/project.hook.js';
import { useCommentForms } from '../reviewing/typed-comments.hook.js';
import type { ReportDocument } from './report-document.js';
import classes from './report.module.css';
import { ON_PASSAGES } from './reports.js';
import { NewThread, Thread } from './thread.view.js';

/** Shows the comments beside a report, highlights their passages, and offers to add one. */
export function Comments({
  report,
  comments,
}: {
  report: ReportDocument;
  comments: ReportComment[];
}) {
  const { key: card, closeTime } = useCard();
  const mayComment = useProject().is('member') && !closeTime;
  const selected = useSelectedAnchor(report);
  const forms = useCommentForms(card, ON_PASSAGES);
  const [active, setActive] = useState<number>();

  const threads = comments.flatMap(({ id, thread, anchor }) =>
    id === thread && anchor
      ? { id, anchor, all: comments.filter((each) => each.thread === id) }
      : [],
  );
  useEffect(() => {
    const resolved = threads.filter(({ all }) => all.every(({ state }) => state === 'resolved'));
    const anchorsOf = (some: typeof threads) => some.map(({ anchor }) => anchor);
    report.mark('resolved', anchorsOf(resolved));
    report.mark('open', anchorsOf(threads.filter((thread) => !resolved.includes(thread))));
    report.mark('active', [
      ...forms.places,
      ...anchorsOf(threads.filter(({ id }) => id === active)),
    ]);
    const point = (event: MouseEvent) =>
      setActive(threads.findLast(({ anchor }) => report.covers(anchor, event))?.id);
    report.document.addEventListener('click', point);
    return () => report.document.removeEventListener('click', point);
  });

  const notes = threads.map(({ id, anchor, all }): Note => {
    const range = report.rangeOf(anchor);
    const content = (
      <Thread comments={all} gone={!range} active={id === active} onPoint={() => setActive(id)} />
    );
    return { key: String(id), range, content };
  });
  for (const anchor of forms.places) {
    const [key, range] = [ON_PASSAGES.nameOf(anchor), report.rangeOf(anchor)];
    notes.push({ key, range, floats: true, content: <NewThread anchor={anchor} /> });
  }
  if (notes.length === 0 && mayComment) {
    const content = (
      <Text size="sm" c="dimmed">
        Select a passage to comment on it. Only you see your drafts until you request changes.
      </Text>
    );
    notes.push({ key: 'hint', content });
  }

  const place = mayComment && selected && report.rangeOf(selected)?.getBoundingClientRect();
  return (
    <>
      {place && (
        <Button
          pos="absolute"
          top={place.bottom + 8}
          left={`clamp(0px, ${place.left + place.width / 2 - 50}px, 100% - 110px)`}
          style={{ zIndex: 1 }}
          leftSection={<IconMessagePlus size={14} />}
          onClick={() => {
            forms.open(selected);
            report.document.getSelection()?.removeAllRanges();
          }}
        >
          Comment
        </Button>
      )}
      <Margin notes={notes} beside={report.document} />
    </>
  );
}

/** The selection is debounced, because making an anchor reads the whole report. */
const DEBOUNCE_MS = 120;

function useSelectedAnchor(report: ReportDocument) {
  const [anchor, setAnchor] = useState<Anchor>();
  useEffect(() => {
    let timer: number | undefined;
    function onChange() {
      clearTimeout(timer);
      timer = window.setTimeout(() => setAnchor(report.selectedAnchor()), DEBOUNCE_MS);
    }
    report.document.addEventListener('selectionchange', onChange);
    return () => {
      clearTimeout(timer);
      report.document.removeEventListener('selectionchange', onChange);
    };
  }, [report]);
  return anchor;
}

interface Note {
  key: string;
  /** The range is unset if the note's passage is gone. Such a note is shown at the top. */
  range?: Range;
  /** With no room for a margin, a floating note goes under its passage, not after the report. */
  floats?: boolean;
  content: ReactNode;
}

const GAP = 8;

const topOf = ({ range }: Note) => range?.getBoundingClientRect().top ?? 0;

/** Places each note level with its passage, or as close below it as the earlier notes allow. */
function Margin({ notes, beside }: { notes: Note[]; beside: Document }) {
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
