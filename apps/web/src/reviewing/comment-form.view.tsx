import { Button, Group, Stack, Textarea } from '@mantine/core';
import { IconPencil } from '@tabler/icons-react';
import type { Ref } from 'react';
import { useCommand } from '../design/command.hook.js';
import { submitProps } from '../design/form.view.js';
import { Mark } from '../design/mark.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import type { TypedComment } from './typed-comments.hook.js';

interface Props {
  label: string;
  comment: TypedComment;
  fieldRef: Ref<HTMLTextAreaElement>;
}

export function CommentForm({ label, comment: { text, type, save, close }, fieldRef }: Props) {
  const command = useCommand(save);
  return (
    <form {...submitProps(command.mutate)}>
      <Stack gap={8}>
        <Textarea
          ref={fieldRef}
          aria-label={label}
          placeholder="Only you see it until you request changes. Markdown works."
          dir="auto"
          autosize
          minRows={2}
          maxRows={16}
          value={text}
          onChange={(event) => type(event.target.value)}
        />
        <RefusalNotice error={command.error} />
        <Group gap={8} justify="end">
          <Button variant="default" onClick={close}>
            Cancel
          </Button>
          <Button type="submit" disabled={!text.trim()} loading={command.isPending}>
            Save draft
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

export function DraftMark() {
  return (
    <Mark icon={IconPencil} tone="attention">
      Draft
    </Mark>
  );
}
