import { Button, Group, Modal, Stack, Text, Textarea } from '@mantine/core';
import { useCommand } from '../api/command.hook.js';
import { work } from '../api/rpc.client.js';
import { useCard } from '../card-page/card.context.js';
import { useDraft } from '../design/draft.hook.js';
import { submitting } from '../design/form.events.js';
import { RefusalNotice } from '../design/notice.view.js';
import { counted } from '../design/words.js';
import { useLineComments } from '../evidence/evidence.hook.js';
import { Where } from '../evidence/remark.view.js';
import { lineComments } from './line-comment.client.js';
import { CommentView } from './line-comment.view.js';

export const useOwnDrafts = () => useLineComments().comments?.filter(({ sendTime }) => !sendTime);

/** While the drafts are unread, nothing is sent as if there were none. */
export function RequestChangesDialog({ onClose }: { onClose: () => void }) {
  const drafts = useOwnDrafts();
  const { key: card } = useCard();
  const [text, setText, discard] = useDraft(`review.${card}`, '');
  const bare = drafts?.length === 0;
  const send = useCommand(async () => {
    await (bare ? work.requestChanges : lineComments.sendLineComments)({ card, text });
    discard();
    onClose();
  });
  return (
    <Modal opened title={`Request changes to ${card}`} size={640} onClose={onClose}>
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          This rejects the work. The agent gets your review, and goes on in the same pull request.
          {bare && " To comment on a line, press its number in the card's diff."}
        </Text>
        {drafts?.map((draft) => (
          <CommentView key={draft.id} comment={draft} where={<Where {...draft} />} />
        ))}
        <form {...submitting(send.mutate)}>
          <Stack gap="sm">
            <Textarea
              data-autofocus
              label={bare ? 'What should be different?' : 'About the change as a whole (optional)'}
              autosize
              minRows={3}
              maxRows={16}
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
            <RefusalNotice error={send.error} />
            <Group justify="end">
              <Button type="submit" disabled={bare && !text.trim()} loading={send.isPending}>
                Send {drafts?.length ? counted(drafts.length, 'comment') : 'review'}
              </Button>
            </Group>
          </Stack>
        </form>
      </Stack>
    </Modal>
  );
}
