import { ActionIcon, Button, Group, Menu } from '@mantine/core';
import {
  IconArchive,
  IconArchiveOff,
  IconDots,
  IconMessageReply,
  IconPlayerPause,
  IconThumbDown,
} from '@tabler/icons-react';
import { useState } from 'react';
import { work } from '../api/clients.js';
import { ActionButton, ActionItem, actionsOf, nextActionOf } from '../cards/actions.view.js';
import { actOn } from '../cards/bulk-actions.js';
import { restoreCard } from '../cards/card-commands.js';
import { isLive } from '../cards/round.view.js';
import { isOpen } from '../conversation/question.view.js';
import { useCommand } from '../design/command.hook.js';
import { TextDialog } from '../design/text.dialog.js';
import { RequestChangesDialog, useOwnDrafts } from '../diff/request-changes.dialog.js';
import { useProject } from '../projects/project.hook.js';
import { useVersions } from '../reports/reports.js';
import { useCard } from './card.hook.js';

export function Actions() {
  const card = useCard();
  const { is } = useProject();
  const [dialog, setDialog] = useState<'review' | 'feedback' | 'park'>();

  const restore = useCommand(restoreCard, `${card.key} was not restored`);
  const { versions } = useVersions(card);
  const drafts = useOwnDrafts()?.length ?? 0;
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
  // A report is approved on its own tab, which knows about unsent drafts.
  const inReader = card.type === 'analysis' && versions?.length !== 0;
  const offered = actionsOf(card, is).filter((action) => !(action === 'accept' && inReader));
  const reviewable = card.actions.includes('request_changes') && card.type !== 'analysis';
  // No action is suggested while a question is open, or while the person has a review to send.
  const asked = card.questions.some(isOpen);
  const sendsReview = !asked && reviewable && drafts > 0;
  const step = nextActionOf(card, is) ?? (card.rounds.some(isLive) && 'stop');
  const likeliest = offered.find((action) => action === (step === 'read' ? 'accept' : step));
  const next = asked || sendsReview ? undefined : likeliest;
  // A recheck is never the likeliest step, but after a failure it should not have to be looked for.
  const showsRecheck = offered.includes('recheck') && card.pullRequest?.checksState !== 'passed';
  const inMenu = offered.filter((each) => each !== next && !(each === 'recheck' && showsRecheck));
  return (
    <Group gap={8}>
      {next && (
        <ActionButton card={card} action={next} variant={next === 'stop' ? 'default' : 'filled'} />
      )}
      {sendsReview && (
        <Button leftSection={<IconThumbDown size={14} />} onClick={() => setDialog('review')}>
          Request changes ({drafts})
        </Button>
      )}
      {showsRecheck && <ActionButton card={card} action="recheck" variant="default" />}
      <Menu width={190}>
        <Menu.Target>
          <ActionIcon variant="default" size={30} aria-label="More actions">
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {inMenu.map((action) => (
            <ActionItem key={action} {...{ card, action }} />
          ))}
          {reviewable && !sendsReview && (
            <Menu.Item
              leftSection={<IconThumbDown size={14} />}
              onClick={() => setDialog('review')}
            >
              Request changes
            </Menu.Item>
          )}
          {card.actions.includes('feedback') && (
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
          <Menu.Item
            leftSection={<IconArchive size={14} />}
            onClick={() => void actOn([card.key], 'archive')}
          >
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
