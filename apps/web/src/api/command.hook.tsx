import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { Sentence } from '../design/sentence.view.js';
import { refresh } from './query.client.js';
import { isUnreachable, sentenceOf } from './refusal.js';

export function notifyOfRefusal(title: string, error: unknown) {
  notifications.show({
    title,
    message: <Sentence text={sentenceOf(error)} />,
    color: 'red',
    withBorder: true,
    closeButtonProps: { 'aria-label': 'Dismiss' },
  });
}

/**
 * Changes something, and stays pending until the screen shows the result. With a `failure` title a
 * refusal becomes a notification; without one the caller shows `error` beside its control.
 */
export function useCommand<Input = void, Output = unknown>(
  send: (input: Input) => Promise<Output>,
  failure?: string,
) {
  return useMutation({
    mutationFn: send,
    onError: (error) => failure && notifyOfRefusal(failure, error),
    onSettled: (_output, error) => (error && isUnreachable(error) ? undefined : refresh()),
  });
}

/** Unlike the callbacks of `mutate`, `discard` runs even if the form has been left meanwhile. */
export function sendDraft<Input>(
  command: { mutateAsync: (input: Input) => Promise<unknown> },
  input: Input,
  discard: () => void,
) {
  // The command's `error` tells of a refusal.
  command.mutateAsync(input).then(discard, () => undefined);
}
