import type { ReactNode } from 'react';
import type { FileDiff } from '#browser-contracts/release/v1/pull_request';
import { type Hunk, type Line, type Side, sideBySide } from './patch.js';

export type Layout = 'unified' | 'split';

export interface ChangedFile extends FileDiff {
  hunks: Hunk[];
}

export interface Place {
  path: string;
  side: Side;
  line: number;
}

/** Something said about the code: a finding, a comment, or the form for a new one. */
export interface Remark extends Partial<Place> {
  id: string;
  /** Away from its line, a remark has to say which line it means. */
  draw: (onItsLine: boolean) => ReactNode;
}

export type Row = { key: string; file?: ChangedFile } & (
  | { kind: 'file' | 'omission' | 'gap' }
  | { kind: 'hunk'; heading: string }
  | { kind: 'line'; line: Line }
  | { kind: 'pair'; old?: Line; new?: Line }
  | { kind: 'remark'; remark: Remark; onItsLine: boolean }
);

/**
 * The whole diff as one list, so that only the rows in view need be drawn. A remark stands under its
 * line, else at the top of its file, else above all files.
 */
export function rowsOf(
  files: ChangedFile[],
  remarks: Remark[],
  layout: Layout,
  folded: ReadonlySet<string>,
): Row[] {
  const byPath = new Map<string | undefined, Remark[]>(files.map(({ path }) => [path, []]));
  const general: Remark[] = [];
  for (const remark of remarks) (byPath.get(remark.path) ?? general).push(remark);

  const parts = files.flatMap((file) => {
    const body = folded.has(file.path) ? [] : bodyOf(file, byPath.get(file.path) ?? [], layout);
    const rows: Row[] = [{ kind: 'file', key: 'file' }, ...body, { kind: 'gap', key: 'gap' }];
    return rows.map((row) => ({ ...row, file, key: `${row.key} ${file.path}` }));
  });
  return [...general.map((remark) => remarkRow(remark, false)), ...parts];
}

function remarkRow(remark: Remark, onItsLine: boolean): Row {
  return { kind: 'remark', key: remark.id, remark, onItsLine };
}

function bodyOf({ hunks }: ChangedFile, remarks: Remark[], layout: Layout): Row[] {
  const unplaced = new Map<string, Remark[]>();
  for (const remark of remarks) {
    const spot = `${remark.side} ${remark.line}`;
    unplaced.set(spot, [...(unplaced.get(spot) ?? []), remark]);
  }
  const withRemarks = (row: Row, old?: number, now?: number) => [
    row,
    ...[`old ${old}`, `new ${now}`].flatMap((spot) => {
      const here = unplaced.get(spot)?.filter(({ line }) => line) ?? [];
      if (here.length > 0) unplaced.delete(spot);
      return here.map((remark) => remarkRow(remark, true));
    }),
  ];
  const body = hunks.flatMap(({ heading, lines }, hunk): Row[] => [
    { kind: 'hunk', key: `hunk ${hunk}`, heading },
    ...(layout === 'split'
      ? sideBySide(lines).flatMap((pair, index) =>
          withRemarks(
            { kind: 'pair', key: `pair ${hunk} ${index}`, ...pair },
            pair.old?.old,
            pair.new?.new,
          ),
        )
      : lines.flatMap((line, index) =>
          withRemarks({ kind: 'line', key: `line ${hunk} ${index}`, line }, line.old, line.new),
        )),
  ]);
  if (body.length === 0) body.push({ kind: 'omission', key: 'omission' });
  return [...[...unplaced.values()].flat().map((remark) => remarkRow(remark, false)), ...body];
}
