import { Button, Group, Modal, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { coverClick } from '../api/gestures.js';
import { Sentence } from './sentence.view.js';
import { createStore, useStore } from './store.js';

interface Choice<Answer extends string> {
  title: string;
  message: string;
  /** Shown under the message. */
  details?: ReactNode;
  /** The buttons' labels, by answer. The last is the one suggested. */
  answers: Partial<Record<Answer, string>>;
}

const open = createStore<(Choice<string> & { settle: (answer?: string) => void }) | undefined>(
  undefined,
);

/**
 * Asks the person a question in the middle of a command. It resolves to undefined if they cancel.
 */
export function choose<Answer extends string>(choice: Choice<Answer>) {
  open.get()?.settle();
  return new Promise<Answer | undefined>((resolve) => {
    const settle = (answer?: string) => {
      coverClick();
      open.set(undefined);
      resolve(answer as Answer | undefined);
    };
    open.set({ ...choice, settle });
  });
}

/** This dialog lies above other dialogs, because their commands ask questions too. */
const Z_INDEX = 250;

export function ChoiceDialog() {
  const choice = useStore(open);
  if (!choice) return null;
  const answers = Object.entries(choice.answers);
  return (
    <Modal opened title={choice.title} size={480} zIndex={Z_INDEX} onClose={() => choice.settle()}>
      <Text>
        <Sentence text={choice.message} />
      </Text>
      {choice.details}
      <Group justify="end" gap="xs" mt="lg">
        <Button variant="subtle" color="gray" onClick={() => choice.settle()}>
          Cancel
        </Button>
        {answers.map(([answer, label], index) => (
          <Button
            key={answer}
            variant={index === answers.length - 1 ? 'filled' : 'default'}
            onClick={() => choice.settle(answer)}
          >
            {label}
          </Button>
        ))}
      </Group>
    </Modal>
  );
}
