import { Button, type ButtonProps, Menu } from '@mantine/core';
import {
  IconArchive,
  IconCheck,
  IconGitMerge,
  IconPlayerPlay,
  IconPlayerStop,
  IconRefresh,
  IconThumbUp,
} from '@tabler/icons-react';
import type { Card } from '#browser-contracts/board/v1/card';
import { work } from '../api/clients.js';
import { useCommand } from '../design/command.hook.js';
import { capitalised } from '../design/words.js';
import { type ProjectScope, useProject } from '../projects/project.hook.js';
import { actOn } from './bulk-actions.js';
import { acceptCard, approveCard, mergeCard, withinWipLimit } from './card-commands.js';

/** The actions that take one click, with the likeliest next step first. */
const ACTIONS = {
  run: {
    Glyph: IconPlayerPlay,
    role: 'member',
    failure: 'was not started',
    send: ({ key }: Card) => work.runCard({ card: key }),
  },
  approve: { Glyph: IconThumbUp, role: 'member', failure: 'was not approved', send: approveCard },
  merge: {
    Glyph: IconGitMerge,
    role: 'approver',
    failure: 'was not merged',
    send: mergeCard,
  },
  accept: {
    Glyph: IconCheck,
    role: 'member',
    failure: 'was not accepted',
    send: (card: Card, { is }: ProjectScope) => acceptCard(card, is('approver')),
  },
  accept_suggestion: {
    Glyph: IconCheck,
    role: 'member',
    failure: 'was not accepted',
    send: ({ key }: Card) =>
      withinWipLimit((overrideWip) => work.acceptSuggestion({ card: key, overrideWip })),
  },
  dismiss: {
    Glyph: IconArchive,
    role: 'member',
    failure: 'was not dismissed',
    send: ({ key }: Card) => actOn([key], 'archive'),
  },
  recheck: {
    Glyph: IconRefresh,
    role: 'member',
    failure: 'was not rechecked',
    send: ({ key }: Card) => work.recheckCard({ card: key }),
  },
  stop: {
    Glyph: IconPlayerStop,
    role: 'member',
    failure: 'was not stopped',
    send: ({ key }: Card) => work.stopCard({ card: key }),
  },
} as const;

type Action = keyof typeof ACTIONS;

const labelOf = (action: Action) => capitalised(action.replace('_suggestion', ''));

export const isHeldForReview = ({ waiting }: Card) => waiting?.reason === 'human_review';

export function actionsOf(card: Card, is: ProjectScope['is']) {
  // The board lists no action for approving a card that is held for human review, because to the
  // board that is an ordinary move.
  const offered = [...card.actions, ...(isHeldForReview(card) ? ['approve'] : [])];
  if (card.waiting?.reason === 'suggestion') offered.push('dismiss');
  return (Object.keys(ACTIONS) as Action[]).filter(
    (action) => offered.includes(action) && is(ACTIONS[action].role),
  );
}

/**
 * Returns the action that a face, Needs me and the card's page all put first. A report is to be
 * read before it is accepted.
 */
export function nextActionOf(card: Card, is: ProjectScope['is']) {
  const silent = card.waiting?.reason === 'silent';
  // A merge would only wait for the same decision on the host.
  if (card.waiting?.reason === 'host_refused' && !card.parking) return undefined;
  const next = actionsOf(card, is).find(
    (action) => action !== 'recheck' && (action !== 'stop' || silent),
  );
  return next === 'accept' && card.type === 'analysis' ? 'read' : next;
}

function useAction(card: Card, action: Action) {
  const scope = useProject();
  const { failure, send } = ACTIONS[action];
  return useCommand<void, unknown>(() => send(card, scope), `${card.key} ${failure}`);
}

export function ActionItem({ card, action }: { card: Card; action: Action }) {
  const { Glyph } = ACTIONS[action];
  const command = useAction(card, action);
  return (
    <Menu.Item leftSection={<Glyph size={14} />} onClick={() => command.mutate()}>
      {labelOf(action)}
    </Menu.Item>
  );
}

export function ActionButton({
  card,
  action,
  ...look
}: { card: Card; action: Action } & ButtonProps) {
  const { Glyph } = ACTIONS[action];
  const command = useAction(card, action);
  return (
    <Button
      leftSection={<Glyph size={14} />}
      aria-label={`${labelOf(action)} ${card.key}`}
      loading={command.isPending}
      onClick={() => command.mutate()}
      {...look}
    >
      {labelOf(action)}
    </Button>
  );
}
