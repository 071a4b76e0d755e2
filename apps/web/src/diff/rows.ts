import type { ReactNode } from 'react';
import type { FileDiff } from '#browser-contracts/release/v1/pull_request';
import { type Hunk, type Line, type Side, sideBySide } from './patch.js';

export type Layout = 'unified' | 'split';

export interface ChangedFile extends FileDiff {
  hunks: Hunk[];
}

export interface LinePosition {
  path: string;
  side: Side;
  line: number;
}

/** An annotation is a finding, a comment, or the form for a new comment. */
export interface Annotation extends Partial<LinePosition> {
  id: string;
  /** An annotation that is not shown on its line has to say which line it is about. */
  draw: (onItsLine: boolean) => ReactNode;
}

export type Row = { key: string; file?: ChangedFile } & (
  | { kind: 'file' | 'omission' | 'gap' }
  | { kind: 'hunk'; heading: string }
  | { kind: 'line'; line: Line }
  | { kind: 'pair'; old?: Line; new?: Line }
  | { kind: 'annotation'; annotation: Annotation; onItsLine: boolean }
);

/**
 * Flattens the diff into one list, so that only the visible rows need to be rendered. An annotation
 * goes under its line, or else at the top of its file, or else above all files.
 */
export function rowsOf(
  files: ChangedFile[],
  annotations: Annotation[],
  layout: Layout,
  folded: ReadonlySet<string>,
): Row[] {
  const byPath = new Map<string | undefined, Annotation[]>(files.map(({ path }) => [path, []]));
  const general: Annotation[] = [];
  for (const annotation of annotations) (byPath.get(annotation.path) ?? general).push(annotation);

  const parts = files.flatMap((file) => {
    const body = folded.has(file.path) ? [] : bodyOf(file, byPath.get(file.path) ?? [], layout);
    const rows: Row[] = [{ kind: 'file', key: 'file' }, ...body, { kind: 'gap', key: 'gap' }];
    return rows.map((row) => ({ ...row, file, key: `${row.key} ${file.path}` }));
  });
  return [...general.map((annotation) => annotationRow(annotation, false)), ...parts];
}

function annotationRow(annotation: Annotation, onItsLine: boolean): Row {
  return { kind: 'annotation', key: annotation.id, annotation, onItsLine };
}

function bodyOf({ hunks }: ChangedFile, annotations: Annotation[], layout: Layout): Row[] {
  const unplaced = new Map<string, Annotation[]>();
  for (const annotation of annotations) {
    const at = `${annotation.side} ${annotation.line}`;
    unplaced.set(at, [...(unplaced.get(at) ?? []), annotation]);
  }
  const withAnnotations = (row: Row, old?: number, now?: number) => [
    row,
    ...[`old ${old}`, `new ${now}`].flatMap((at) => {
      const here = unplaced.get(at)?.filter(({ line }) => line) ?? [];
      if (here.length > 0) unplaced.delete(at);
      return here.map((annotation) => annotationRow(annotation, true));
    }),
  ];
  const body = hunks.flatMap(({ heading, lines }, hunk): Row[] => [
    { kind: 'hunk', key: `hunk ${hunk}`, heading },
    ...(layout === 'split'
      ? sideBySide(lines).flatMap((pair, index) =>
          withAnnotations(
            { kind: 'pair', key: `pair ${hunk} ${index}`, ...pair },
            pair.old?.old,
            pair.new?.new,
          ),
        )
      : lines.flatMap((line, index) =>
          withAnnotations({ kind: 'line', key: `line ${hunk} ${index}`, line }, line.old, line.new),
        )),
  ]);
  if (body.length === 0) body.push({ kind: 'omission', key: 'omission' });
  return [
    ...[...unplaced.values()].flat().map((annotation) => annotationRow(annotation, false)),
    ...body,
  ];
}
