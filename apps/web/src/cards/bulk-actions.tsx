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
import { countOf } from '../design/words.js';
import { rememberFocus } from '../search/focus.js';
import { select, selection } from '../search/selection.js';
import { archiveCard, restoreCard } from './card-commands.js';

/** What is done to each card of a selection. */
export interface BulkAction {
  /** The past participle that ends the sentence "3 cards were …". */
  done: string;
  /** Returns undefined if the person was asked a question and cancelled. */
  send: (card: Card) => Promise<Card | undefined>;
  /** Sorts the cards, for an action that must not take them in the selection's order. */
  order?: (cards: Card[]) => Promise<Card[]>;
  undo?: BulkAction;
}

/** Sorts cards as the queue would, because the cards that are run first get the free slots. */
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

const SIMPLE_ACTIONS = {
  run: { done: 'started', send: ({ key }) => work.runCard({ card: key }), order: mostUrgentFirst },
  stop: { done: 'stopped', send: ({ key }) => work.stopCard({ card: key }) },
  archive: {
    done: 'archived',
    // The card may have been archived together with its parent a moment ago.
    send: (card) => (card.archived ? Promise.resolve(card) : archiveCard(card)),
    undo: { done: 'restored', send: restoreCard },
  },
} satisfies Record<string, BulkAction>;

export type SimpleAction = keyof typeof SIMPLE_ACTIONS;

const SHOWN_MS = 4000;
const UNDO_WITHIN_MS = 15_000;

const were = (keys: string[]) =>
  keys.length === 1 ? `${keys[0]} was` : `${countOf(keys.length, 'card')} were`;

/** The cards of bulk actions that are still running. A second click must not act on them twice. */
const inProgress = new Set<string>();

/**
 * Applies an action to one card at a time, so that the cards keep their order and each meets the
 * gates as it would alone. Cancel, or a cancelled question, ends the run. Cards that were not
 * changed stay selected.
 */
export async function actOn(keys: string[], what: BulkAction | SimpleAction) {
  if (keys.length === 0 || keys.some((key) => inProgress.has(key))) return;
  const action: BulkAction = typeof what === 'string' ? SIMPLE_ACTIONS[what] : what;
  const restoreFocus = rememberFocus();
  coverClick();
  for (const key of keys) inProgress.add(key);
  const outcome = await runOnEach(keys, action);
  await refresh();
  for (const key of keys) inProgress.delete(key);
  settleRows();
  // React renders the refetched data in a later task, so the focus is restored after that.
  setTimeout(() => requestAnimationFrame(restoreFocus));
  await report(keys, action, outcome);
}

async function runOnEach(keys: string[], { done, send, order }: BulkAction) {
  const changed: string[] = [];
  const refused = new Map<string, unknown>();
  const progress = keys.length > 1 ? showProgress(keys.length, done) : undefined;
  const read = (card: string) => cards.getCard({ card });
  try {
    const ordered =
      order && progress
        ? (await order(await Promise.all(keys.map(read)))).map(({ key }) => key)
        : keys;
    for (const key of ordered) {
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
    // The progress has a position of its own, so that it does not queue behind earlier
    // notifications.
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
  { done, undo }: BulkAction,
  { changed, refused }: Awaited<ReturnType<typeof runOnEach>>,
) {
  const left = keys.length - changed.length - refused.size;
  const outcome = [
    changed.length > 0 && `${were(changed)} ${done}.`,
    left > 0 && keys.length > 1 && `Cancelled, with ${countOf(left, 'card')} not ${done}.`,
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

function offerUndo(text: string, keys: string[], undo: BulkAction) {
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
