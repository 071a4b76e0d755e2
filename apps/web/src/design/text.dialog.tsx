import { Text, Textarea } from '@mantine/core';
import { sentenceOf } from '../api/refusal.js';
import { useCommand } from './command.hook.js';
import { useDraft } from './draft.hook.js';
import { FormDialog } from './form.dialog.js';

interface Props {
  title: string;
  explanation: string;
  label: string;
  button: string;
  send: (text: string) => Promise<unknown>;
  onClose: () => void;
}

/** A dialog for a command that needs one piece of text. */
export function TextDialog({ title, explanation, label, button, send, onClose }: Props) {
  const [text, setText, discard] = useDraft(title, '');
  const command = useCommand(async () => {
    await send(text);
    discard();
    onClose();
  });
  return (
    <FormDialog
      {...{ title, command, button, onClose }}
      size={560}
      gap="sm"
      ready={!!text.trim()}
      refusal={false}
    >
      <Text size="sm" c="dimmed">
        {explanation}
      </Text>
      <Textarea
        data-autofocus
        label={label}
        autosize
        minRows={4}
        maxRows={16}
        value={text}
        onChange={(event) => setText(event.target.value)}
        error={command.error && sentenceOf(command.error)}
      />
    </FormDialog>
  );
}
