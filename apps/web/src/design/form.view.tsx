import type { KeyboardEvent, SyntheticEvent } from 'react';
import { Textarea, type TextareaProps } from '@mantine/core';

/** Props for a form that is sent by its button, or by Ctrl-Enter from any of its fields. */
export function submitting(submit: () => unknown) {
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

/** A field for a shell command. A field of one line would join the command's lines into another. */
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
