import { List } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import type { Card } from '#browser-contracts/board/v1/card';
import { notifyOfRefusal } from '../api/command.hook.js';
import { refresh } from '../api/query.client.js';
import { sentenceOf } from '../api/refusal.js';
import { cards, work } from '../api/rpc.client.js';
import { archiveCard } from '../cards/card.commands.js';
import { choose } from '../design/choice.dialog.js';
import { Sentence } from '../design/sentence.view.js';
import { counted } from '../design/words.js';
import { rememberFocus } from './focus.js';
import { select, selection } from './selection.js';

export interface Deed {
  /** Ends the sentence "3 cards were …". */
  done: string;
  /** Returns nothing if the person was asked something, and cancelled. */
  send: (card: Card) => Promise<Card | undefined>;
}

const ONE_PRESS = {
  run: { done: 'started', send: ({ key }) => work.runCard({ card: key }) },
  stop: { done: 'stopped', send: ({ key }) => work.stopCard({ card: key }) },
  archive: { done: 'archived', send: archiveCard },
} satisfies Record<string, Deed>;

export type OnePress = keyof typeof ONE_PRESS;

const NOTICE = { autoClose: 4000, withBorder: true, closeButtonProps: { 'aria-label': 'Dismiss' } };
const were = (keys: string[]) =>
  keys.length === 1 ? `${keys[0]} was` : `${counted(keys.length, 'card')} were`;

/**
 * Card by card, so that they keep their order and each meets the gates as it would alone. A cancelled
 * question ends it. The cards that it did not change stay selected.
 */
export async function actOn(keys: string[], what: Deed | OnePress) {
  const { done, send } = typeof what === 'string' ? ONE_PRESS[what] : what;
  const restoreFocus = rememberFocus();
  const changed: string[] = [];
  const refused = new Map<string, unknown>();
  for (const card of keys) {
    try {
      if (!(await send(await cards.getCard({ card })))) break;
      changed.push(card);
      select([...selection.get()].filter((key) => key !== card));
    } catch (error) {
      refused.set(card, error);
    }
  }
  await refresh();
  // What was read is drawn in a later task.
  setTimeout(() => requestAnimationFrame(restoreFocus));

  const outcome = changed.length > 0 && `${were(changed)} ${done}.`;
  if (refused.size === 0) {
    if (outcome) notifications.show({ ...NOTICE, message: outcome });
    return;
  }
  const title = `${were([...refused.keys()])} not ${done}`;
  if (keys.length === 1) return notifyOfRefusal(title, [...refused.values()][0]);
  const answer = await choose({
    title,
    message: outcome || 'Nothing has changed.',
    details: (
      <List size="sm" mt="sm" spacing="xs" listStyleType="none" p={0}>
        {[...refused].map(([key, error]) => (
          <List.Item key={key}>
            <b>{key}</b> <Sentence text={sentenceOf(error)} />
          </List.Item>
        ))}
      </List>
    ),
    answers: { clear: 'Select nothing', keep: 'Keep selected' },
  });
  if (answer === 'clear') select([]);
}
