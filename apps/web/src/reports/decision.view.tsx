import { Button, Group } from '@mantine/core';
import { IconCheck, IconMessageReply } from '@tabler/icons-react';
import { useCommand } from '../api/command.hook.js';
import { useCard } from '../card-page/card.context.js';
import { acceptCard } from '../cards/card.commands.js';
import { choose } from '../design/choice.dialog.js';
import { counted } from '../design/words.js';
import { useProject } from '../projects/project.context.js';
import { reportComments } from './report.client.js';

export function Decision({ drafts }: { drafts: number }) {
  const card = useCard();
  const { is } = useProject();
  const send = useCommand(
    () => reportComments.sendReportComments({ card: card.key }),
    'Your drafts were kept, and not sent',
  );
  const approve = useCommand(async () => {
    const question = {
      title: `Approve ${card.key}`,
      message: `You have ${counted(drafts, 'draft')} that the agent will not see.`,
      answers: { approve: 'Approve anyway' },
    };
    if (drafts === 0 || (await choose(question))) await acceptCard(card, is('approver'));
  }, `${card.key} was not approved`);

  if (!is('member')) return null;
  return (
    <Group gap={8}>
      {card.actions.includes('request_changes') && (
        <Button
          variant={drafts > 0 ? 'filled' : 'default'}
          leftSection={<IconMessageReply size={14} />}
          disabled={drafts === 0}
          loading={send.isPending}
          onClick={() => send.mutate()}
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
    </Group>
  );
}
