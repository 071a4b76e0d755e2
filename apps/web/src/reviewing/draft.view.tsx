import { Button, Group, Stack, Textarea } from '@mantine/core';
import { IconPencil } from '@tabler/icons-react';
import type { ReactNode, Ref } from 'react';
import { useCommand } from '../design/command.hook.js';
import { submitProps } from '../design/form.view.js';
import { Mark } from '../design/mark.view.js';
import { Markdown } from '../design/markdown.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { AnnotationBox } from '../evidence/annotation.view.js';
import type { TypedComment, Unsent } from './typed-comments.hook.js';

const QUIET = { size: 'compact-xs', variant: 'subtle', color: 'gray', fz: 'xs' };

/**
 * A form is also mounted when it is scrolled into view. It must then neither scroll the page nor
 * take the focus from another field.
 */
function focusIfOpened(field: HTMLTextAreaElement | null) {
  if (!document.activeElement?.matches('textarea, input')) field?.focus({ preventScroll: true });
}

export function DraftView({ comment, where }: { comment: Unsent; where: ReactNode }) {
  const { draft, form, typing } = comment;
  const remove = useCommand(async () => draft?.remove(), 'The draft was not deleted');
  const head = (
    <>
      <DraftMark />
      {where}
      {draft && !typing && (
        <Group gap={2} ml="auto">
          <Button {...QUIET} onClick={() => form.type(draft.text)}>
            Edit
          </Button>
          <Button {...QUIET} loading={remove.isPending} onClick={() => remove.mutate()}>
            Delete
          </Button>
        </Group>
      )}
    </>
  );
  return (
    <AnnotationBox label={draft ? 'Draft' : 'New comment'} tone="attention" head={head}>
      {draft && !typing ? (
        <Markdown text={draft.text} />
      ) : (
        <CommentForm label="Comment" comment={form} fieldRef={focusIfOpened} />
      )}
    </AnnotationBox>
  );
}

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
