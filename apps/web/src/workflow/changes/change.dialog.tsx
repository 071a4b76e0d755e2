import { Button, Group, Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { submitting } from '../../design/form.view.js';
import { Problems } from './problems.view.js';
import { problemsOf } from './refused.js';

interface Props {
  title: string;
  button: string;
  ready: boolean;
  command: { mutate: () => void; isPending: boolean; error: unknown };
  onClose: () => void;
  children: ReactNode;
}

/** A few fields and the one change that they make. */
export function DialogForm({ title, button, ready, command, onClose, children }: Props) {
  return (
    <Modal opened title={title} size={480} closeOnEscape={!command.isPending} onClose={onClose}>
      <form {...submitting(command.mutate)}>
        <Stack gap="sm">
          {children}
          <Problems problems={problemsOf(command.error)} />
          <Group justify="end">
            <Button type="submit" disabled={!ready} loading={command.isPending}>
              {button}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
