import { Button, Group, Text } from '@mantine/core';
import { IconCheck, IconMessageReply } from '@tabler/icons-react';
import { useState } from 'react';
import type { ReportComment } from '#browser-contracts/review/v1/report';
import { useCard } from '../card-page/card.hook.js';
import { acceptCard } from '../cards/card-commands.js';
import { useCommand } from '../design/command.hook.js';
import { useProject } from '../projects/project.hook.js';
import { ReviewDialog } from '../reviewing/review.dialog.js';
import { useTypedComments } from '../reviewing/typed-comments.hook.js';
import { ON_PASSAGES, reportComments } from './reports.js';

export function Decision({ comments }: { comments?: ReportComment[] }) {
  const card = useCard();
  const { is } = useProject();
  const [requesting, setRequesting] = useState(false);
  const typed = useTypedComments(card.key, ON_PASSAGES);
  const unsent =
    comments &&
    typed.unsent(
      comments.flatMap((comment) =>
        comment.state === 'draft' && comment.anchor ? { ...comment, place: comment.anchor } : [],
      ),
    );
  const drafts = unsent?.length ?? 0;
  const approve = useCommand(
    () => acceptCard(card, is('approver')),
    `${card.key} was not approved`,
  );

  if (!is('member')) return null;
  return (
    <Group gap={8}>
      {card.actions.includes('request_changes') && (
        <Button
          variant={drafts > 0 ? 'filled' : 'default'}
          leftSection={<IconMessageReply size={14} />}
          onClick={() => setRequesting(true)}
        >
          Request changes{drafts > 0 && ` (${drafts})`}
        </Button>
      )}
      {card.actions.includes('accept') && (
        <Button
          variant={drafts > 0 ? 'default' : 'filled'}
          leftSection={<IconCheck size={14} />}
          loading={approve.isPending}
          onClick={() => approve.mutate()}
        >
          Approve
        </Button>
      )}
      {requesting && (
        <ReviewDialog
          card={card.key}
          subject="report"
          comments={unsent}
          explanation="This sends the report back. The agent revises it, and replies to each comment on a passage."
          whereOf={({ quote }) => (
            <Text span inherit truncate maw="100%" dir="auto">
              “{quote}”
            </Text>
          )}
          send={(text) => reportComments.sendReportComments({ card: card.key, text })}
          onClose={() => setRequesting(false)}
        />
      )}
    </Group>
  );
}
