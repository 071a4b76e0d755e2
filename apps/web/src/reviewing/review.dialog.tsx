import { Modal, Stack, Text, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCommand } from '../design/command.hook.js';
import { useDraft } from '../design/draft.hook.js';
import { SubmitButton, submitProps } from '../design/form.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { countOf } from '../design/words.js';
import { DraftView } from './draft.view.js';
import { hasText, saveTyped, type Unsent } from './typed-comments.hook.js';

interface Props<Place> {
  card: string;
  /** What is reviewed. */
  subject: 'change' | 'report';
  explanation: string;
  /** This is unset while the drafts load. Sending is then disabled, so that none is left out. */
  comments?: (Unsent & { place: Place })[];
  whereOf: (place: Place) => ReactNode;
  /** Sends the drafts with this remark about the whole. */
  send: (text: string) => Promise<unknown>;
  onClose: () => void;
}

/** Requests changes. Typed but unsaved comments are sent too, so that none is left behind. */
export function ReviewDialog<Place>(props: Props<Place>) {
  const { card, subject, explanation, comments, whereOf, send, onClose } = props;
  const [text, setText, discard] = useDraft(`review.${card}`, '');
  const bare = comments?.length === 0;
  const command = useCommand(async () => {
    await saveTyped(comments ?? []);
    await send(text);
    discard();
    onClose();
  });
  return (
    <Modal opened title={`Request changes to ${card}`} size={640} onClose={onClose}>
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          {explanation}
        </Text>
        {comments?.map((comment) => (
          <DraftView key={comment.key} comment={comment} where={whereOf(comment.place)} />
        ))}
        {comments?.some(hasText) && (
          <Text size="sm" c="dimmed">
            Comments that are not saved yet are sent too, as they stand.
          </Text>
        )}
        <form {...submitProps(command.mutate)}>
          <Stack gap="sm">
            <Textarea
              data-autofocus
              label={
                bare ? 'What should be different?' : `About the ${subject} as a whole (optional)`
              }
              dir="auto"
              autosize
              minRows={3}
              maxRows={16}
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
            <RefusalNotice error={command.error} />
            <SubmitButton
              disabled={!comments || (bare && !text.trim())}
              loading={command.isPending}
            >
              Send {comments?.length ? countOf(comments.length, 'comment') : 'review'}
            </SubmitButton>
          </Stack>
        </form>
      </Stack>
    </Modal>
  );
}
