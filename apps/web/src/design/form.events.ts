import type { KeyboardEvent, SyntheticEvent } from 'react';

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
