import { Button, Group, Stack } from '@mantine/core';
import { IconAlertCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { FormDialog, type FormDialogProps } from '../../design/form.dialog.js';
import { Notice } from '../../design/notice.view.js';
import { countOf } from '../../design/words.js';
import { withLabels } from './problem-words.js';
import { type Problem, problemsOf } from './refused.js';

/**
 * Only a few problems are shown, because one change often breaks many playbooks in the same way.
 */
const MOST_SHOWN = 3;

export function Problems({ problems, remedy }: { problems: Problem[]; remedy?: ReactNode }) {
  const messages = [...new Set(problems.map(({ message }) => message))];
  if (messages.length === 0) return null;
  const more = messages.length - MOST_SHOWN;
  return (
    <Notice icon={IconAlertCircle} tone="bad" remedy={remedy}>
      <Stack gap={6}>
        {messages.slice(0, MOST_SHOWN).map((message) => (
          <div key={message}>{withLabels(message)}</div>
        ))}
        {more > 0 && `And ${countOf(more, 'more problem')}.`}
      </Stack>
    </Notice>
  );
}

interface Props {
  /** The label of the button that saves. */
  label: string;
  onDiscard: () => void;
  onSave: () => void;
}

/** Offers to discard or to save text that is typed but not saved. */
export function UnsavedChoice({ label, onDiscard, onSave }: Props) {
  return (
    <Group gap="xs">
      <Button variant="default" onClick={onDiscard}>
        Discard mine
      </Button>
      <Button variant="default" onClick={onSave}>
        {label}
      </Button>
    </Group>
  );
}

/** A dialog whose fields make one change to the workflow, and which lists that change's problems. */
export function ChangeDialog(props: FormDialogProps) {
  const { error, isPending } = props.command;
  const refusal = <Problems problems={problemsOf(error)} />;
  return <FormDialog size={480} gap="sm" closeOnEscape={!isPending} refusal={refusal} {...props} />;
}
