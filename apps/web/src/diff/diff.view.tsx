import {
  defaultRangeExtractor,
  type Range,
  useVirtualizer,
  type VirtualItem,
} from '@tanstack/react-virtual';
import {
  type KeyboardEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
} from 'react';
import type { FileDiff } from '#browser-contracts/release/v1/pull_request';
import { useCardSearch } from '../card-page/card.hook.js';
import classes from './diff.module.css';
import { FileTree, useFoldedPaths } from './file-tree.view.js';
import { useLanguage } from './highlighting.js';
import type { Commenting } from './line.view.js';
import { hunksOf } from './patch.js';
import { RowView } from './row.view.js';
import { type Annotation, type Layout, type Row, rowsOf } from './rows.js';

/** The estimated heights in pixels, which are used until a row has been measured. */
const HEIGHTS = { file: 36, hunk: 26, line: 20, pair: 20, annotation: 80, omission: 44, gap: 14 };

interface Props {
  changes: FileDiff[];
  annotations: Annotation[];
  layout: Layout;
  commenting: Commenting;
}

export function DiffView({ changes, annotations, layout, commenting }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [folded, toggle] = useFoldedPaths();
  const files = useMemo(
    () => changes.map((file) => ({ ...file, hunks: hunksOf(file.patch) })),
    [changes],
  );
  const rows = useMemo(
    () => rowsOf(files, annotations, layout, folded),
    [files, annotations, layout, folded],
  );
  const bars = useMemo(
    () =>
      new Map(rows.flatMap((row, index) => (row.kind === 'file' ? [[row.file?.path, index]] : []))),
    [rows],
  );
  const rowAt = (index: number) => rows[index] as Row;

  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => HEIGHTS[rowAt(index).kind],
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    overscan: 20,
    // The first visible file's bar is always rendered, however far above it lies, because it sticks
    // to the top.
    rangeExtractor: useCallback(
      (range: Range) => {
        const indexes = defaultRangeExtractor(range);
        const bar = bars.get(rows[indexes[0] ?? 0]?.file?.path);
        return bar === undefined || bar === indexes[0] ? indexes : [bar, ...indexes];
      },
      [bars, rows],
    ),
  });
  const jumpTo = useCallback(
    (path: string) => virtualizer.scrollToIndex(bars.get(path) ?? 0, { align: 'start' }),
    [virtualizer, bars],
  );
  const [{ file }, change] = useCardSearch();
  // Scroll only when the URL's file changes. A new commit or annotation leaves the reader where
  // they are.
  const reveal = useEffectEvent(jumpTo);
  const picked = useRef<string>(undefined);
  useEffect(() => {
    // The URL changes some time after a pick, and by then the reader may have scrolled on.
    if (file && file !== picked.current) reveal(file);
    picked.current = undefined;
  }, [file]);
  function pick(path: string) {
    jumpTo(path);
    picked.current = path;
    change({ file: path }, { replace: true });
  }

  /** The browser's End key would stop short, because the end moves as lines are measured. */
  function onKey(event: KeyboardEvent) {
    if (event.key !== 'End' || event.target !== event.currentTarget) return;
    event.preventDefault();
    virtualizer.scrollToIndex(rows.length - 1, { align: 'end' });
  }

  const items = virtualizer.getVirtualItems();
  const sections = new Map<string | undefined, VirtualItem[]>();
  for (const item of items) {
    const path = rowAt(item.index).file?.path;
    sections.set(path, [...(sections.get(path) ?? []), item]);
  }
  const draw = (shown: VirtualItem[], path = '', language?: string) =>
    shown.map(({ index, key, start }, place) => (
      <div
        key={key}
        ref={virtualizer.measureElement}
        className={classes.row}
        data-index={index}
        data-kind={rowAt(index).kind}
        style={{ marginTop: start - (shown[place - 1]?.end ?? start) }}
      >
        <RowView
          row={rowAt(index)}
          {...{ language, commenting }}
          folded={folded.has(path)}
          onFold={() => {
            // Jump to the file before folding it. Otherwise the view would end up far down among
            // the next files.
            if (start < (virtualizer.scrollOffset ?? 0)) jumpTo(path);
            toggle(path);
          }}
        />
      </div>
    ));

  const current = rows[virtualizer.range?.startIndex ?? 0]?.file?.path;
  return (
    <div className={classes.panes}>
      <FileTree {...{ files, annotations, current }} onPick={pick} />
      <div
        ref={scroller}
        className={classes.scroller}
        role="group"
        aria-label="Changes"
        tabIndex={0}
        onKeyDown={onKey}
      >
        <div style={{ height: virtualizer.getTotalSize(), paddingTop: items[0]?.start }}>
          {[...sections].map(([path, shown]) =>
            path === undefined ? (
              <div key="">{draw(shown)}</div>
            ) : (
              <FileSection
                key={path}
                path={path}
                draw={(language) => draw(shown, path, language)}
              />
            ),
          )}
        </div>
      </div>
    </div>
  );
}

function FileSection({ path, draw }: { path: string; draw: (language?: string) => ReactNode }) {
  return <section aria-label={path}>{draw(useLanguage(path))}</section>;
}
