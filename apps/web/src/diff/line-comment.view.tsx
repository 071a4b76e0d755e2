import { Button, Group, Stack, Textarea } from '@mantine/core';
import { IconPencil, IconUser } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { LineComment } from '#browser-contracts/review/v1/line_comment';
import { useCommand } from '../api/command.hook.js';
import { sentenceOf } from '../api/refusal.js';
import { useCard } from '../card-page/card.context.js';
import { useDraft } from '../design/draft.hook.js';
import { submitting } from '../design/form.events.js';
import { Mark } from '../design/mark.view.js';
import { Markdown } from '../design/markdown.view.js';
import { Ago } from '../design/time.view.js';
import { RemarkBox } from '../evidence/remark.view.js';
import { lineComments } from './line-comment.client.js';

// What is being typed is kept in storage, since a row that scrolls out of view loses its state.

export type Spot = Pick<LineComment, 'file' | 'line' | 'side' | 'commit'>;

export const nameOf = ({ commit, side, line, file }: Spot) => `${commit} ${side} ${line} ${file}`;

const draftMark = (
  <Mark icon={IconPencil} tone="attention">
    Draft
  </Mark>
);

export function NewComment({
  spot,
  where,
  onClose,
}: {
  spot: Spot;
  where: ReactNode;
  onClose: () => void;
}) {
  const { key: card } = useCard();
  const [text, setText, discard] = useDraft(`line-comment.${card}.${nameOf(spot)}`, '');
  return (
    <RemarkBox
      label="New comment"
      tone="attention"
      head={
        <>
          {draftMark}
          {where}
        </>
      }
    >
      <CommentForm
        {...{ text, setText }}
        save={() => lineComments.createLineComment({ card, ...spot, text })}
        onClose={() => {
          discard();
          onClose();
        }}
      />
    </RemarkBox>
  );
}

export function CommentView({ comment, where }: { comment: LineComment; where: ReactNode }) {
  const { key: card } = useCard();
  const { id, author, sendTime } = comment;
  const [edited, setEdited, discard] = useDraft<string | false>(`line-comment.${id}`, false);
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
      {draftMark}
      {where}
      {edited === false && (
        <Group gap={2} ml="auto">
          <Button {...look} onClick={() => setEdited(comment.text)}>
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
      {edited === false ? (
        <Markdown text={comment.text} />
      ) : (
        <CommentForm
          text={edited}
          setText={setEdited}
          save={() => lineComments.updateLineComment({ card, id, text: edited })}
          onClose={discard}
        />
      )}
    </RemarkBox>
  );
}

/** A form also appears by being scrolled to, and must then neither move the view nor take the keys. */
function focusIfOpened(field: HTMLTextAreaElement | null) {
  if (!document.activeElement?.matches('textarea, input')) field?.focus({ preventScroll: true });
}

interface FormProps {
  text: string;
  setText: (text: string) => void;
  save: () => Promise<unknown>;
  onClose: () => void;
}

function CommentForm({ text, setText, save, onClose }: FormProps) {
  const command = useCommand(async () => {
    await save();
    onClose();
  });
  return (
    <form {...submitting(command.mutate)}>
      <Stack gap={8}>
        <Textarea
          ref={focusIfOpened}
          aria-label="Comment"
          placeholder="Only you see it until you request changes. Markdown works."
          autosize
          minRows={2}
          maxRows={16}
          value={text}
          onChange={(event) => setText(event.target.value)}
          error={command.error && sentenceOf(command.error)}
        />
        <Group justify="end" gap={8}>
          <Button variant="default" onClick={onClose}>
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
