import { Button, Group, Text, Textarea } from '@mantine/core';
import { useCommand } from '../api/command.hook.js';
import { sentenceOf } from '../api/refusal.js';
import { conversations } from '../api/rpc.client.js';
import { useDraft } from '../design/draft.hook.js';
import { submitting } from '../design/form.events.js';
import { useProject } from '../projects/project.context.js';
import classes from './conversation.module.css';

interface Props {
  card: string;
  placeholder: string;
  onSent: () => void;
}

export function Composer({ card, placeholder, onSent }: Props) {
  const { is } = useProject();
  const [text, setText] = useDraft(`comment.${card}`, '');
  const send = useCommand(async (note: boolean) => {
    await conversations.createComment({ card, text, note });
    // What was typed while the comment was on its way stays.
    setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
  });
  if (!is('member')) return null;

  const submit = (note: boolean) => send.mutate(note, { onSuccess: onSent });
  const disabled = !text.trim() || send.isPending;
  return (
    <form className={classes.composer} {...submitting(() => submit(false))}>
      <Textarea
        aria-label="Comment"
        placeholder={placeholder}
        variant="unstyled"
        dir="auto"
        autosize
        maxRows={12}
        py={6}
        value={text}
        onChange={(event) => setText(event.target.value)}
        error={send.error && sentenceOf(send.error)}
      />
      <Group gap={8}>
        <Text size="xs" c="dimmed" flex="1 1 140px">
          A comment goes to the agent. A note starts nothing.
        </Text>
        <Button variant="default" disabled={disabled} onClick={() => submit(true)}>
          Add note
        </Button>
        <Button type="submit" disabled={disabled}>
          Comment
        </Button>
      </Group>
    </form>
  );
}
