import { Button, Group } from '@mantine/core';
import { IconUser } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { LineComment } from '#browser-contracts/review/v1/line_comment';
import { useCommand } from '../api/command.hook.js';
import { useCard } from '../card-page/card.context.js';
import { Mark } from '../design/mark.view.js';
import { Markdown } from '../design/markdown.view.js';
import { Ago } from '../design/time.view.js';
import { RemarkBox } from '../evidence/remark.view.js';
import { CommentForm, DraftMark } from '../reviewing/comment.form.js';
import { useTypedComments } from '../reviewing/typed-comments.hook.js';
import { lineComments, ON_LINES, type Spot } from './line-comment.client.js';

export function NewComment({ spot, where }: { spot: Spot; where: ReactNode }) {
  const comment = useTypedComments(useCard().key, ON_LINES).newAt(spot);
  const head = (
    <>
      <DraftMark />
      {where}
    </>
  );
  return (
    <RemarkBox label="New comment" tone="attention" head={head}>
      <CommentForm label="Comment" comment={comment} fieldRef={focusIfOpened} />
    </RemarkBox>
  );
}

export function CommentView({ comment, where }: { comment: LineComment; where: ReactNode }) {
  const { key: card } = useCard();
  const { id, author, sendTime } = comment;
  const typed = useTypedComments(card, ON_LINES);
  const edit = typed.editOf(comment);
  const remove = useCommand(
    () => lineComments.deleteLineComment({ card, id }),
    'The draft was not deleted',
  );
  if (sendTime) {
    return (
      <RemarkBox
        label="Comment"
        tone="live"
        head={
          <>
            <Mark icon={IconUser}>{author}</Mark>
            <Ago time={sendTime} />
            {where}
          </>
        }
      >
        <Markdown text={comment.text} />
      </RemarkBox>
    );
  }
  const look = { size: 'compact-xs', variant: 'subtle', color: 'gray', fz: 'xs' };
  const head = (
    <>
      <DraftMark />
      {where}
      {!typed.isEdited(comment) && (
        <Group gap={2} ml="auto">
          <Button {...look} onClick={() => edit.type(comment.text)}>
            Edit
          </Button>
          <Button {...look} loading={remove.isPending} onClick={() => remove.mutate()}>
            Delete
          </Button>
        </Group>
      )}
    </>
  );
  return (
    <RemarkBox label="Draft" tone="attention" head={head}>
      {typed.isEdited(comment) ? (
        <CommentForm label="Comment" comment={edit} fieldRef={focusIfOpened} />
      ) : (
        <Markdown text={comment.text} />
      )}
    </RemarkBox>
  );
}

/** A form also appears by being scrolled to, and must then neither move the view nor take the keys. */
function focusIfOpened(field: HTMLTextAreaElement | null) {
  if (!document.activeElement?.matches('textarea, input')) field?.focus({ preventScroll: true });
}
