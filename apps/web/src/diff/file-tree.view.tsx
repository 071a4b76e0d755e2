import { Text, UnstyledButton } from '@mantine/core';
import {
  IconChevronRight,
  IconFile,
  IconFileMinus,
  IconFilePlus,
  IconMessage,
} from '@tabler/icons-react';
import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, useMemo, useRef, useState } from 'react';
import { Mark } from '../design/mark.view.js';
import { countOf } from '../design/words.js';
import classes from './diff.module.css';
import type { Annotation, ChangedFile } from './rows.js';

const ENTRY_PX = 26;
const INDENT_PX = 12;
const GLYPHS: Record<string, typeof IconFile> = { added: IconFilePlus, deleted: IconFileMinus };

interface Entry {
  path: string;
  name: string;
  depth: number;
  /** Unset for a folder. */
  file?: ChangedFile;
}

/** A folder that holds only one other folder shares an entry with it. */
function entriesOf(
  files: ChangedFile[],
  folded: ReadonlySet<string>,
  from = 0,
  depth = 0,
): Entry[] {
  const groups = new Map<string, ChangedFile[]>();
  for (const file of files) {
    const path = file.path.slice(0, file.path.indexOf('/', from) + 1 || undefined);
    groups
      .set(path, groups.get(path) ?? [])
      .get(path)
      ?.push(file);
  }
  return [...groups].flatMap(([path, inside]) => {
    const entry = { path, name: path.slice(from), depth };
    if (!path.endsWith('/')) return { ...entry, file: inside[0] };
    const below = entriesOf(inside, folded, path.length, depth + 1);
    const [first, ...rest] = below;
    if (first && !first.file && rest.every((other) => other.depth > first.depth)) {
      const lifted = rest.map((other) => ({ ...other, depth: other.depth - 1 }));
      return [{ ...first, name: entry.name + first.name, depth }, ...lifted];
    }
    return folded.has(path) ? entry : [entry, ...below];
  });
}

interface Props {
  files: ChangedFile[];
  annotations: Annotation[];
  /** The path of the file at the top of the view. */
  current?: string;
  onPick: (path: string) => void;
}

export const FileTree = memo(function FileTree({ files, annotations, current, onPick }: Props) {
  const scroller = useRef<HTMLElement>(null);
  const [folded, toggle] = useFoldedPaths();
  const entries = useMemo(() => entriesOf(files, folded), [files, folded]);
  const virtualizer = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ENTRY_PX,
    overscan: 10,
  });
  return (
    <nav ref={scroller} className={classes.tree} aria-label="Files">
      <div style={{ position: 'relative', height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const { path, name, depth, file } = entries[index] as Entry;
          const Glyph = file ? (GLYPHS[file.change] ?? IconFile) : IconChevronRight;
          const count = annotations.filter((annotation) => annotation.path === path).length;
          return (
            <UnstyledButton
              key={path}
              className={classes.entry}
              style={{ top: start, height: ENTRY_PX, paddingLeft: 6 + depth * INDENT_PX }}
              title={path}
              aria-current={path === current}
              aria-expanded={file ? undefined : !folded.has(path)}
              onClick={() => (file ? onPick(path) : toggle(path))}
            >
              <Glyph size={14} color="var(--dim)" aria-hidden />
              <Text span inherit truncate flex={1}>
                {name}
              </Text>
              {count > 0 && (
                <Mark icon={IconMessage} tone="attention" label={countOf(count, 'remark')}>
                  {count}
                </Mark>
              )}
              {file && <LineCounts {...file} />}
            </UnstyledButton>
          );
        })}
      </div>
    </nav>
  );
});

/** The paths that are folded away, and the function that folds or unfolds one. */
export function useFoldedPaths() {
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  function toggle(path: string) {
    const next = new Set(folded);
    if (!next.delete(path)) next.add(path);
    setFolded(next);
  }
  return [folded, toggle] as const;
}

export function LineCounts({ additions, deletions }: { additions: number; deletions: number }) {
  return (
    <Text span size="xs" ff="monospace" flex="none">
      {additions > 0 && <span style={{ color: 'var(--good)' }}>+{additions}</span>}{' '}
      {deletions > 0 && <span style={{ color: 'var(--bad)' }}>−{deletions}</span>}
    </Text>
  );
}
