import { Button, CopyButton, Group, TextInput } from '@mantine/core';
import { IconCheck, IconCopy, IconKey } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Notice } from './notice.view.js';

interface Props {
  label: string;
  secret: string;
  onDone?: () => void;
  children: ReactNode;
}

/** Shows a link or a token that can be shown only once, because the server keeps only its hash. */
export function OneTimeSecret({ label, secret, onDone, children }: Props) {
  return (
    <Notice icon={IconKey} tone="good">
      {children} It is shown only now.
      <Group gap="xs" mt={8} mb={4}>
        {/* The text is selected, because a page on plain HTTP may not write to the clipboard. */}
        <TextInput
          key={secret}
          aria-label={label}
          size="xs"
          flex="1 1 240px"
          styles={{ input: { fontFamily: 'var(--mono)' } }}
          readOnly
          autoFocus
          value={secret}
          onFocus={(event) => event.target.select()}
        />
        <CopyButton value={secret}>
          {({ copied, copy }) => (
            <Button
              leftSection={copied ? <IconCheck size={14} /> : <IconCopy size={14} />}
              onClick={copy}
            >
              {copied ? 'Copied' : 'Copy'}
            </Button>
          )}
        </CopyButton>
        {onDone && (
          <Button variant="default" onClick={onDone}>
            Done
          </Button>
        )}
      </Group>
    </Notice>
  );
}
