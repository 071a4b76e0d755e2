import 'react-diff-view/style/index.css';

import { Text, UnstyledButton } from '@mantine/core';
import { IconChevronRight } from '@tabler/icons-react';
import { useMemo, useState } from 'react';
import { Decoration, Diff, Hunk, markEdits, parseDiff, tokenize } from 'react-diff-view';
import type { FileDiff } from '#browser-contracts/release/v1/pull_request';
import design from '../design/design.module.css';
import classes from './pull-requests.module.css';

/** A longer patch starts folded, and its changed words are not marked. */
const LONG_PATCH = 30_000;

const OMISSIONS: Record<string, string> = {
  binary: 'This is a binary file.',
  too_large: 'This change is too large to show. Fetch the branch to read it.',
};

export function LineCounts({ additions, deletions }: { additions: number; deletions: number }) {
  return (
    <Text span size="xs" ff="monospace" flex="none">
      <span style={{ color: 'var(--good)' }}>+{additions}</span>{' '}
      <span style={{ color: 'var(--bad)' }}>−{deletions}</span>
    </Text>
  );
}

export function FileDiffView({ file, early }: { file: FileDiff; early: boolean }) {
  const [open, setOpen] = useState(early && file.patch.length < LONG_PATCH);
  return (
    <section className={design.panel} aria-label={file.path}>
      <UnstyledButton className={classes.bar} aria-expanded={open} onClick={() => setOpen(!open)}>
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
        <LineCounts additions={file.additions} deletions={file.deletions} />
      </UnstyledButton>
      {open && <Patch patch={file.patch} omitted={file.omitted} />}
    </section>
  );
}

function Patch({ patch, omitted = '' }: { patch: string; omitted?: string }) {
  const { hunks, tokens } = useMemo(() => {
    const hunks = patch ? parseDiff(patch).flatMap((file) => file.hunks) : [];
    const marked = hunks.length > 0 && patch.length < LONG_PATCH;
    return { hunks, tokens: marked ? tokenize(hunks, { enhancers: [markEdits(hunks)] }) : null };
  }, [patch]);
  if (hunks.length === 0) {
    return (
      <Text size="sm" c="dimmed" p="sm">
        {OMISSIONS[omitted] ?? 'No line has changed.'}
      </Text>
    );
  }
  return (
    <Diff className={classes.diff} viewType="unified" diffType="modify" {...{ hunks, tokens }}>
      {() =>
        hunks.flatMap((hunk) => [
          <Decoration key={`head ${hunk.content}`}>
            <div className={classes.hunk}>{hunk.content}</div>
          </Decoration>,
          <Hunk key={hunk.content} hunk={hunk} />,
        ])
      }
    </Diff>
  );
}
