import { Button, Group, Stack, Textarea } from '@mantine/core';
import { useEffect, useRef } from 'react';
import { sendDraft, useCommand } from '../api/command.hook.js';
import { useDraft } from '../design/draft.hook.js';
import { submitting } from '../design/form.events.js';
import { RefusalNotice } from '../design/notice.view.js';

interface Props {
  /** Under which what is typed is kept until it is saved. */
  name: string;
  text?: string;
  save: (text: string) => Promise<unknown>;
  onClose: () => void;
}

export function CommentForm({ name, text: initial = '', save, onClose }: Props) {
  const [text, setText, forget] = useDraft(name, initial);
  const field = useRef<HTMLTextAreaElement>(null);
  // Not autoFocus, which would scroll to where the form stands before the margin has placed it.
  useEffect(() => field.current?.focus({ preventScroll: true }), []);
  const command = useCommand(save);
  function close() {
    forget();
    onClose();
  }
  return (
    <form {...submitting(() => sendDraft(command, text, close))}>
      <Stack gap={8}>
        <Textarea
          ref={field}
          aria-label="Your comment"
          placeholder="What should be different?"
          dir="auto"
          autosize
          minRows={2}
          value={text}
          onChange={(event) => setText(event.currentTarget.value)}
        />
        <RefusalNotice error={command.error} />
        <Group gap={6} justify="end">
          <Button size="compact-sm" variant="subtle" color="gray" onClick={close}>
            Cancel
          </Button>
          <Button
            size="compact-sm"
            type="submit"
            disabled={!text.trim()}
            loading={command.isPending}
          >
            Save draft
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
