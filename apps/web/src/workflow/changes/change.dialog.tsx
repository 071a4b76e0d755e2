import { Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { SubmitButton, submitProps } from '../../design/form.view.js';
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

/** A dialog with a few fields that make one change to the workflow. */
export function DialogForm({ title, button, ready, command, onClose, children }: Props) {
  return (
    <Modal opened title={title} size={480} closeOnEscape={!command.isPending} onClose={onClose}>
      <form {...submitProps(command.mutate)}>
        <Stack gap="sm">
          {children}
          <Problems problems={problemsOf(command.error)} />
          <SubmitButton disabled={!ready} loading={command.isPending}>
            {button}
          </SubmitButton>
        </Stack>
      </form>
    </Modal>
  );
}
