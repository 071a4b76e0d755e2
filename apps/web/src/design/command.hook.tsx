import { shallowEqual } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';
import { type MutateOptions, useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import { coverClick } from '../api/gestures.js';
import { refresh } from '../api/query-client.js';
import { isUnreachable, sentenceOf } from '../api/refusal.js';
import { Sentence } from './sentence.view.js';

export const NOTICE = { withBorder: true, closeButtonProps: { 'aria-label': 'Dismiss' } };

export function notifyOfRefusal(title: string, error: unknown) {
  notifications.show({
    ...NOTICE,
    title,
    message: <Sentence text={sentenceOf(error)} />,
    color: 'red',
  });
}

/**
 * Wraps a mutation, which stays pending until the screen shows its result. With a `failure` title a
 * refusal becomes a notification; without one the caller shows `error` beside its control. A second
 * call with the same input while the first is pending sends nothing, and shares the first one's
 * outcome.
 */
export function useCommand<Input = void, Output = unknown>(
  send: (input: Input) => Promise<Output>,
  failure?: string,
) {
  const underWay = useRef<{ input: Input; outcome: Promise<Output> }>(undefined);
  const mutation = useMutation({
    mutationFn: send,
    onError: (error) => failure && notifyOfRefusal(failure, error),
    onSettled: (_output, error) => (error && isUnreachable(error) ? undefined : refresh()),
  });

  type Options = MutateOptions<Output, Error, Input>;
  function mutateAsync(input: Input, options?: Options) {
    const { current } = underWay;
    if (current && shallowEqual(current.input, input)) return current.outcome;
    coverClick();
    const outcome = mutation.mutateAsync(input, options).finally(() => {
      if (underWay.current?.outcome === outcome) underWay.current = undefined;
    });
    underWay.current = { input, outcome };
    return outcome;
  }
  function mutate(input: Input, options?: Options) {
    // The rejection is ignored here, because the command's `error` reports it.
    mutateAsync(input, options).catch(() => undefined);
  }
  return { ...mutation, mutate, mutateAsync };
}
