import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCommand } from '../design/command.hook.js';
import { Markdown } from '../design/markdown.view.js';
import { AnnotationBox } from '../evidence/annotation.view.js';
import { CommentForm, DraftMark } from './comment-form.view.js';
import type { Unsent } from './typed-comments.hook.js';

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
