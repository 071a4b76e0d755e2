import { Modal, type ModalProps, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { SubmitButton, submitProps } from './form.view.js';
import { RefusalNotice } from './notice.view.js';

export interface FormDialogProps extends Omit<ModalProps, 'opened'> {
  command: { mutate: () => void; isPending: boolean; error: unknown };
  /** The label of the button that sends the command. */
  button: string;
  /** The button is disabled until this is true. */
  ready: boolean;
  /** Replaces the plain notice of the command's error. */
  refusal?: ReactNode;
  gap?: 'sm';
}

/** A dialog with a few fields, and one button that sends them. */
export function FormDialog({
  command,
  button,
  ready,
  refusal,
  gap,
  children,
  ...modal
}: FormDialogProps) {
  return (
    <Modal opened {...modal}>
      <form {...submitProps(command.mutate)}>
        <Stack gap={gap}>
          {children}
          {refusal ?? <RefusalNotice error={command.error} />}
          <SubmitButton disabled={!ready} loading={command.isPending}>
            {button}
          </SubmitButton>
        </Stack>
      </form>
    </Modal>
  );
}
