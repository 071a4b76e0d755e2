import { ActionIcon, Button, Group, Menu } from '@mantine/core';
import {
  IconArchive,
  IconArchiveOff,
  IconDots,
  IconMessageReply,
  IconPlayerPause,
} from '@tabler/icons-react';
import { useState } from 'react';
import { useCommand } from '../api/command.hook.js';
import { work } from '../api/rpc.client.js';
import { ActionButton, actionsOf } from '../cards/action.button.js';
import { archiveCard, restoreCard } from '../cards/card.commands.js';
import { TextDialog } from '../design/text.dialog.js';
import { RequestChangesButton, RequestChangesDialog } from '../diff/request-changes.dialog.js';
import { useProject } from '../projects/project.context.js';
import { useCard } from './card.context.js';

export function Actions() {
  const card = useCard();
  const { is } = useProject();
  const [dialog, setDialog] = useState<'review' | 'feedback' | 'park'>();
  const archive = useCommand(archiveCard, `${card.key} was not archived`);
  const restore = useCommand(restoreCard, `${card.key} was not restored`);
  const close = () => setDialog(undefined);

  if (!is('member')) return null;
  if (card.archived) {
    return (
      <Button
        leftSection={<IconArchiveOff size={14} />}
        loading={restore.isPending}
        onClick={() => restore.mutate(card)}
      >
        Restore
      </Button>
    );
  }
  return (
    <Group gap={8}>
      {actionsOf(card, is).map((action, index) => (
        <ActionButton
          key={action}
          card={card}
          action={action}
          variant={index === 0 && action !== 'stop' ? 'filled' : 'default'}
        />
      ))}
      {card.actions.includes('request_changes') && card.type !== 'analysis' && (
        <RequestChangesButton onClick={() => setDialog('review')} />
      )}
      {card.actions.includes('feedback') && (
        <Button
          variant="default"
          leftSection={<IconMessageReply size={14} />}
          onClick={() => setDialog('feedback')}
        >
          Feedback
        </Button>
      )}
      <Menu width={160}>
        <Menu.Target>
          <ActionIcon variant="default" size={30} aria-label="More actions">
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {!card.parking && !card.closeTime && (
            <Menu.Item
              leftSection={<IconPlayerPause size={14} />}
              onClick={() => setDialog('park')}
            >
              Park
            </Menu.Item>
          )}
          <Menu.Item leftSection={<IconArchive size={14} />} onClick={() => archive.mutate(card)}>
            Archive
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {dialog === 'review' && <RequestChangesDialog onClose={close} />}
      {dialog === 'feedback' && (
        <TextDialog
          title={`Feedback on ${card.key}`}
          explanation="The agent goes on from its last commit, under a fresh branch and pull request."
          label="What should be different?"
          button="Send feedback"
          send={(text) => work.sendFeedback({ card: card.key, text })}
          onClose={close}
        />
      )}
      {dialog === 'park' && (
        <TextDialog
          title={`Park ${card.key}`}
          explanation="Nothing runs on a parked card until a person moves it or presses Run."
          label="What does it wait for?"
          button="Park"
          send={(reason) => work.parkCard({ card: card.key, reason })}
          onClose={close}
        />
      )}
    </Group>
  );
}
