import { Text, UnstyledButton } from '@mantine/core';
import { IconChevronRight } from '@tabler/icons-react';
import classes from './diff.module.css';
import { LineCounts } from './file-tree.view.js';
import { type Commenting, LineView } from './line.view.js';
import type { Row } from './rows.js';

const OMISSIONS: Record<string, string> = {
  binary: 'This is a binary file.',
  too_large: 'This change is too large to show. Fetch the branch to read it.',
};

interface Props {
  row: Row;
  language?: string;
  commenting: Commenting;
  folded: boolean;
  onFold: () => void;
}

export function RowView({ row, language, commenting, folded, onFold }: Props) {
  if (row.kind === 'annotation') return row.annotation.draw(row.onItsLine);
  if (row.kind === 'hunk') return row.heading;
  const { file } = row;
  if (!file || row.kind === 'gap') return null;

  const shared = { path: file.path, language, commenting };
  if (row.kind === 'line') return <LineView {...shared} line={row.line} />;
  if (row.kind === 'pair') {
    return (
      <>
        <LineView {...shared} side="old" line={row.old} />
        <LineView {...shared} side="new" line={row.new} />
      </>
    );
  }
  if (row.kind === 'omission') {
    return (
      <Text size="sm" c="dimmed" p="sm">
        {OMISSIONS[file.omitted ?? ''] ?? 'No line has changed.'}
      </Text>
    );
  }
  return (
    <UnstyledButton className={classes.bar} aria-expanded={!folded} onClick={onFold}>
      <IconChevronRight size={14} aria-hidden />
      <Text span size="xs" ff="monospace" flex={1}>
        {file.oldPath && `${file.oldPath} → `}
        {file.path}
      </Text>
      {file.change !== 'modified' && (
        <Text span size="xs" c="dimmed" flex="none">
          {file.change}
        </Text>
      )}
      <LineCounts {...file} />
    </UnstyledButton>
  );
}
