import { Text } from '@mantine/core';
import {
  type Icon,
  IconBulb,
  IconChevronRight,
  IconFile,
  IconInfoCircle,
  IconMessage,
  IconPencil,
  IconSearch,
  IconTerminal2,
  IconTool,
  IconWorld,
  IconX,
} from '@tabler/icons-react';
import { memo, type ReactNode, useState } from 'react';
import { Mark } from '../design/mark.view.js';
import { Markdown } from '../design/markdown.view.js';
import { Sentence } from '../design/sentence.view.js';
import { plainText } from './terminal-text.js';
import type { Entry, Tool } from './transcript-window.js';
import classes from './transcript.module.css';

export const EntryView = memo(function EntryView({ entry, live }: { entry: Entry; live: boolean }) {
  switch (entry.kind) {
    case 'agentText':
      return <Markdown text={entry.text} />;
    case 'output':
      return <pre className={classes.output}>{plainText(entry.text)}</pre>;
    case 'notice':
      return (
        <div className={classes.notice}>
          <IconInfoCircle size={14} aria-hidden />
          <span>
            <Sentence text={plainText(entry.text)} />
          </span>
        </div>
      );
    case 'thought':
    case 'prompt': {
      const thought = entry.kind === 'thought';
      const firstLine = /[^#\s].{0,200}/.exec(entry.text)?.[0] ?? '';
      return (
        <Fold
          icon={thought ? IconBulb : IconMessage}
          title={`${thought ? 'Thought' : 'Sent to the agent'}: ${firstLine}`}
        >
          <Markdown text={entry.text} />
        </Fold>
      );
    }
    case 'tool':
      return <ToolView tool={entry} live={live} />;
  }
});

const TOOLS: Record<string, Icon> = {
  read: IconFile,
  edit: IconPencil,
  execute: IconTerminal2,
  search: IconSearch,
  fetch: IconWorld,
  think: IconBulb,
};

function ToolView({ tool, live }: { tool: Tool; live: boolean }) {
  const { title = 'Tool call', toolKind = '', status, output, edits } = tool;
  const running = live && (status === 'pending' || status === 'in_progress');
  const mark =
    status === 'failed' ? (
      <Mark icon={IconX} tone="bad" label="Failed" />
    ) : (
      running && <Mark icon="pulse" tone="live" label="Running" />
    );
  return (
    <Fold icon={TOOLS[toolKind] ?? IconTool} title={title} mark={mark}>
      {edits.map((edit, index) => (
        <EditView key={index} {...edit} />
      ))}
      {(output || edits.length === 0) && (
        <pre className={classes.output}>{plainText(output) || 'No output.'}</pre>
      )}
    </Fold>
  );
}

/** Shows an edit without the lines that the old and new text share at their start and end. */
function EditView({ path, oldText, newText }: Tool['edits'][number]) {
  const before = oldText ? oldText.split('\n') : [];
  const after = newText ? newText.split('\n') : [];
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const changed = (lines: string[], sign: string) =>
    lines
      .slice(head, lines.length - tail)
      .map((line) => `${sign} ${line}`)
      .join('\n');
  return (
    <pre className={classes.output}>
      {path}
      <del className={classes.removed}>{changed(before, '-')}</del>
      <ins className={classes.added}>{changed(after, '+')}</ins>
    </pre>
  );
}

/** Shows one line. Its details are rendered only once it is opened. */
function Fold(props: { icon: Icon; title: string; mark?: ReactNode; children: ReactNode }) {
  const { icon: Glyph, title, mark, children } = props;
  const [open, setOpen] = useState(false);
  return (
    <details className={classes.fold} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Glyph size={14} aria-hidden />
        <Text span inherit truncate={!open}>
          {title}
        </Text>
        {mark}
        <IconChevronRight size={12} aria-hidden />
      </summary>
      {open && <div>{children}</div>}
    </details>
  );
}
