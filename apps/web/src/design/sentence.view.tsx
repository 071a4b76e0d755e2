import { ActionIcon, CopyButton } from '@mantine/core';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import { forPage } from '../api/page-words.js';
import classes from './design.module.css';

/** Renders one of the server's sentences. Text in backticks is set as code. */
export function Sentence({ text }: { text: string }) {
  return forPage(text)
    .split(/`([^`\n]+)`/)
    .map((part, index) =>
      index % 2 === 0 ? (
        part
      ) : (
        <code key={index} className={classes.code}>
          {part}
        </code>
      ),
    );
}

export function ShellCommand({ command }: { command: string }) {
  return (
    <span className={classes.command}>
      <code>{command}</code>
      <CopyButton value={command}>
        {({ copied, copy }) => (
          <ActionIcon size="sm" onClick={copy} aria-label={`Copy ${command}`}>
            {copied ? <IconCheck size={14} /> : <IconCopy size={14} />}
          </ActionIcon>
        )}
      </CopyButton>
    </span>
  );
}
