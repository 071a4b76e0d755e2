import { Button, Group, Text, Textarea } from '@mantine/core';
import { useState } from 'react';
import type { Card } from '#browser-contracts/board/v1/card';
import { conversations, work } from '../api/clients.js';
import { sentenceOf } from '../api/refusal.js';
import { useCommand } from '../design/command.hook.js';
import { useDraft } from '../design/draft.hook.js';
import { submitProps } from '../design/form.view.js';
import { lineComments } from '../diff/line-comment.view.js';
import { useOwnDrafts } from '../diff/request-changes.dialog.js';
import { useProject } from '../projects/project.hook.js';
import { ON_PASSAGES, reportComments } from '../reports/reports.js';
import { saveTyped, useTypedComments } from '../reviewing/typed-comments.hook.js';
import classes from './conversation.module.css';

interface Submission {
  card: string;
  text: string;
  /** Sends the text as a review, with the person's other comments on the work. */
  review: (text: string) => Promise<unknown>;
}

/** The ways to send the typed text. Each `send` returns the confirmation to show. */
const SEND_MODES = {
  note: {
    label: 'Add note',
    async send({ card, text }: Submission) {
      await conversations.createComment({ card, text, note: true });
      return 'Note added.';
    },
  },
  comment: {
    label: 'Comment',
    async send({ card, text }: Submission) {
      const { effect } = await conversations.createComment({ card, text });
      return effect?.agent && !effect.action ? `Sent to ${effect.agent}.` : 'Comment added.';
    },
  },
  run: {
    label: 'Comment and run',
    async send({ card, text }: Submission) {
      await conversations.createComment({ card, text });
      await work.runCard({ card });
      return 'Sent to the agent.';
    },
  },
  request_changes: {
    label: 'Request changes',
    async send({ text, review }: Submission) {
      await review(text);
      return 'Sent back to the agent.';
    },
  },
  feedback: {
    label: 'Send as feedback',
    async send({ card, text }: Submission) {
      await work.sendFeedback({ card, text });
      return 'Sent back to the agent.';
    },
  },
};

type SendMode = keyof typeof SEND_MODES;

function useReview({ key: card, type }: Card) {
  const onLines = useOwnDrafts() ?? [];
  const onReport = useTypedComments(card, ON_PASSAGES).unsent([]);
  return async (text: string) => {
    await saveTyped([...onLines, ...onReport]);
    if (onLines.length > 0) return lineComments.sendLineComments({ card, text });
    return (type === 'analysis' ? reportComments.sendReportComments : work.requestChanges)({
      card,
      text,
    });
  };
}

export function Composer({ card, onSent }: { card: Card; onSent: () => void }) {
  const { key, commentEffect } = card;
  const { is } = useProject();
  const review = useReview(card);
  const [text, setText] = useDraft(`comment.${key}`, '');
  const [confirmation, setConfirmation] = useState('');
  const send = useCommand(async (mode: SendMode) => {
    setConfirmation(await SEND_MODES[mode].send({ card: key, text, review }));
    // Text that was typed while the comment was being sent is kept.
    setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
  });
  if (!is('member')) return null;

  const { agent, message, action } = commentEffect ?? {};
  const toAgent = action && action in SEND_MODES ? (action as SendMode) : undefined;
  const submit = (mode: SendMode) => send.mutate(mode, { onSuccess: onSent });
  const disabled = !text.trim() || send.isPending;
  const button = (mode: SendMode) => (
    <Button variant="default" disabled={disabled} onClick={() => submit(mode)}>
      {SEND_MODES[mode].label}
    </Button>
  );
  return (
    <form className={classes.composer} {...submitProps(() => submit('comment'))}>
      <Textarea
        aria-label="Comment"
        placeholder={agent ? `Write to ${agent}` : 'Write a comment. Markdown works.'}
        variant="unstyled"
        dir="auto"
        autosize
        maxRows={12}
        py={6}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setConfirmation('');
        }}
        error={send.error && sentenceOf(send.error)}
      />
      <Group gap={8}>
        <Text size="xs" c="dimmed" flex="1 1 140px">
          <Text span inherit fw={500} c="var(--good)" aria-live="polite">
            {confirmation && `${confirmation} `}
          </Text>
          {message}
        </Text>
        {button('note')}
        {toAgent && text.trim() && button(toAgent)}
        <Button type="submit" disabled={disabled}>
          {SEND_MODES.comment.label}
        </Button>
      </Group>
    </form>
  );
}
