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
import { useVersions } from '../reports/versions.hook.js';
import { useCard } from './card.context.js';

export function Actions() {
  const card = useCard();
  const { is } = useProject();
  const [dialog, setDialog] = useState<'review' | 'feedback' | 'park'>();
  const archive = useCommand(archiveCard, `${card.key} was not archived`);
  const restore = useCommand(restoreCard, `${card.key} was not restored`);
  const { versions } = useVersions(card);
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
  // A report is approved in its reader, which knows of unsent drafts.
  const inReader = card.type === 'analysis' && versions?.length !== 0;
  const actions = actionsOf(card, is).filter((action) => !(action === 'accept' && inReader));
  const reviewable = card.actions.includes('request_changes');
  const takesFeedback = card.actions.includes('feedback');
  const feedbackInMenu = reviewable && (card.type !== 'analysis' || inReader);
  return (
    <Group gap={8}>
      {actions.map((action, index) => (
        <ActionButton
          key={action}
          card={card}
          action={action}
          variant={index === 0 && action !== 'stop' ? 'filled' : 'default'}
        />
      ))}
      {reviewable && card.type !== 'analysis' && (
        <RequestChangesButton onClick={() => setDialog('review')} />
      )}
      {takesFeedback && !feedbackInMenu && (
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
          {takesFeedback && feedbackInMenu && (
            <Menu.Item
              leftSection={<IconMessageReply size={14} />}
              onClick={() => setDialog('feedback')}
            >
              Feedback
            </Menu.Item>
          )}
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
