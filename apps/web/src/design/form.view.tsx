import { Button, type ButtonProps, Group, Textarea, type TextareaProps } from '@mantine/core';
import type { KeyboardEvent, SyntheticEvent } from 'react';

/** Props for a form that is sent by its button, or by Ctrl-Enter from any of its fields. */
export function submitProps(submit: () => unknown) {
  return {
    onSubmit(event: SyntheticEvent) {
      event.preventDefault();
      submit();
    },
    onKeyDown(event: KeyboardEvent<HTMLFormElement>) {
      if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.currentTarget.querySelector<HTMLElement>('[type=submit]')?.click();
    },
  };
}

/** This is a text area, because a one-line input would join a command's lines. */
export function CommandInput(props: TextareaProps) {
  return (
    <Textarea
      autosize
      maxRows={12}
      spellCheck={false}
      autoCapitalize="off"
      autoCorrect="off"
      styles={{ input: { fontFamily: 'var(--mono)' } }}
      {...props}
    />
  );
}

/** The last row of a dialog's form. */
export function SubmitButton(props: ButtonProps) {
  return (
    <Group justify="end">
      <Button type="submit" {...props} />
    </Group>
  );
}
