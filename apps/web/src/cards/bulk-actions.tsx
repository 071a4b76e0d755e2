import { Button, Group, List } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import type { Card } from '#browser-contracts/board/v1/card';
import type { Priority } from '#workflow';
import { cards, work, workflows } from '../api/clients.js';
import { coverClick } from '../api/gestures.js';
import { refresh } from '../api/query-client.js';
import { sentenceOf } from '../api/refusal.js';
import { choose } from '../design/choice.dialog.js';
import { NOTICE, notifyOfRefusal } from '../design/command.hook.js';
import { Sentence } from '../design/sentence.view.js';
import { settleRows } from '../design/steady-list.view.js';
import { counted } from '../design/words.js';
import { rememberFocus } from '../search/focus.js';
import { select, selection } from '../search/selection.js';
import { archiveCard, restoreCard } from './card-commands.js';

/** What is done to each card of a selection. */
export interface Deed {
  /** Ends the sentence "3 cards were …". */
  done: string;
  /** Returns nothing if the person was asked something, and cancelled. */
  send: (card: Card) => Promise<Card | undefined>;
  /** Puts the cards in the order in which to take them, if that is not the selection's. */
  order?: (cards: Card[]) => Promise<Card[]>;
  undo?: Deed;
}

/** As the queue would order them: the first to be run get the slots that are free. */
async function mostUrgentFirst(cards: Card[]) {
  const [{ queueOrder }, { workflowOf }, { workflow }] = await Promise.all([
    import('#workflow'),
    import('../workflow/workflow.hook.js'),
    workflows.getWorkflow({ project: cards[0]?.project }),
  ]);
  const rules = workflowOf(workflow);
  const placeOf = (card: Card) =>
    queueOrder(rules, { ...card, priority: card.priority as Priority });
  return cards.toSorted((one, other) => (placeOf(one) < placeOf(other) ? -1 : 1));
}

const ONE_PRESS = {
  run: { done: 'started', send: ({ key }) => work.runCard({ card: key }), order: mostUrgentFirst },
  stop: { done: 'stopped', send: ({ key }) => work.stopCard({ card: key }) },
  archive: {
    done: 'archived',
    // It may have gone along with its parent a moment ago.
    send: (card) => (card.archived ? Promise.resolve(card) : archiveCard(card)),
    undo: { done: 'restored', send: restoreCard },
  },
} satisfies Record<string, Deed>;

export type OnePress = keyof typeof ONE_PRESS;

const SHOWN_MS = 4000;
const UNDO_WITHIN_MS = 15_000;

const were = (keys: string[]) =>
  keys.length === 1 ? `${keys[0]} was` : `${counted(keys.length, 'card')} were`;

/** Cards that a deed has yet to reach, so that a second press does not do it to them twice. */
const inHand = new Set<string>();

/**
 * Card by card, so that they keep their order and each meets the gates as it would alone. Cancel, or
 * a cancelled question, ends it. The cards that it did not change stay selected.
 */
export async function actOn(keys: string[], what: Deed | OnePress) {
  if (keys.length === 0 || keys.some((key) => inHand.has(key))) return;
  const deed: Deed = typeof what === 'string' ? ONE_PRESS[what] : what;
  const restoreFocus = rememberFocus();
  coverClick();
  for (const key of keys) inHand.add(key);
  const outcome = await carryOut(keys, deed);
  await refresh();
  for (const key of keys) inHand.delete(key);
  settleRows();
  // What was read is drawn in a later task.
  setTimeout(() => requestAnimationFrame(restoreFocus));
  await report(keys, deed, outcome);
}

async function carryOut(keys: string[], { done, send, order }: Deed) {
  const changed: string[] = [];
  const refused = new Map<string, unknown>();
  const progress = keys.length > 1 ? showProgress(keys.length, done) : undefined;
  const read = (card: string) => cards.getCard({ card });
  try {
    const turns =
      order && progress
        ? (await order(await Promise.all(keys.map(read)))).map(({ key }) => key)
        : keys;
    for (const key of turns) {
      try {
        const card = await read(key);
        if (progress?.isCancelled() || !(await send(card))) break;
        changed.push(key);
        select([...selection.get()].filter((each) => each !== key));
      } catch (error) {
        refused.set(key, error);
      }
      progress?.show(changed.length);
    }
  } catch (error) {
    for (const key of keys) refused.set(key, error);
  }
  progress?.hide();
  return { changed, refused };
}

function showProgress(total: number, done: string) {
  let cancelled = false;
  const noticeAt = (count: number) => ({
    message: (
      <Offer
        text={`${count} of ${total} ${done}…`}
        button="Cancel"
        onClick={() => (cancelled = true)}
      />
    ),
    ...{ loading: true, autoClose: false, withBorder: true, withCloseButton: false },
    // Earlier notices must not keep it waiting.
    position: 'top-center' as const,
  });
  const id = notifications.show(noticeAt(0));
  return {
    isCancelled: () => cancelled,
    show: (count: number) => notifications.update({ id, ...noticeAt(count) }),
    hide: () => notifications.hide(id),
  };
}

async function report(
  keys: string[],
  { done, undo }: Deed,
  { changed, refused }: Awaited<ReturnType<typeof carryOut>>,
) {
  const left = keys.length - changed.length - refused.size;
  const outcome = [
    changed.length > 0 && `${were(changed)} ${done}.`,
    left > 0 && keys.length > 1 && `Cancelled, with ${counted(left, 'card')} not ${done}.`,
  ]
    .filter(Boolean)
    .join(' ');
  if (undo && changed.length > 0) offerUndo(outcome, changed, undo);
  else if (outcome && refused.size === 0)
    notifications.show({ ...NOTICE, autoClose: SHOWN_MS, message: outcome });
  if (refused.size === 0) return;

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

function offerUndo(text: string, keys: string[], undo: Deed) {
  function onClick() {
    notifications.hide(id);
    void actOn(keys, undo);
  }
  const message = <Offer text={text} button="Undo" onClick={onClick} />;
  const id = notifications.show({ ...NOTICE, autoClose: UNDO_WITHIN_MS, message });
}

function Offer({ text, button, onClick }: { text: string; button: string; onClick: () => void }) {
  return (
    <Group component="span" justify="space-between" gap="xs">
      {text}
      <Button size="compact-sm" variant="default" onClick={onClick}>
        {button}
      </Button>
    </Group>
  );
}
