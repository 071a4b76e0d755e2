import type { Card } from '#browser-contracts/board/v1/card';
import type { Priority } from '#workflow';
import { work, workflows } from '../api/rpc.client.js';
import { archiveCard, restoreCard } from '../cards/card.commands.js';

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

export const ONE_PRESS = {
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
