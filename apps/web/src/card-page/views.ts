import type { Card } from '#browser-contracts/board/v1/card';
import { isLive } from '../cards/round.view.js';

/** The left pane shows one of these views, and the right pane one of `WORK_VIEWS`. */
const CONVERSATION_VIEWS = ['overview', 'transcript'] as const;
const WORK_VIEWS = ['report', 'diff', 'evidence', 'demo', 'details'] as const;

type ConversationView = (typeof CONVERSATION_VIEWS)[number];
type WorkView = (typeof WORK_VIEWS)[number];
export type View = ConversationView | WorkView;

export interface Views {
  conversation: ConversationView;
  work: WorkView;
  /** The view that is shown when there is room for only one pane. */
  front: View;
}

export const isConversation = (name?: string): name is ConversationView =>
  CONVERSATION_VIEWS.some((view) => view === name);
const isWork = (name?: string): name is WorkView => WORK_VIEWS.some((view) => view === name);

function defaultWorkView({ type, rounds, pullRequest, closeTime }: Card): WorkView {
  if (rounds.length === 0 && !pullRequest) return 'details';
  if (type === 'analysis') return 'report';
  if (pullRequest?.state === 'merged' || pullRequest?.checksState === 'failed') return 'evidence';
  const builds = !closeTime && rounds.some((round) => round.kind === 'work' && isLive(round));
  return pullRequest || builds ? 'diff' : 'details';
}

/** Returns the views that a card opens with when its URL names none. */
export function defaultViews(card: Card): Views {
  const work = defaultWorkView(card);
  if (card.round && (isLive(card.round) || card.round.phase === 'failed')) {
    return { conversation: 'transcript', work, front: 'transcript' };
  }
  return { conversation: 'overview', work, front: work === 'details' ? 'overview' : work };
}

/**
 * The URL's path names the view in front, and its `beside` parameter names the other pane's view.
 */
export function viewsAt(path: string | undefined, beside: string | undefined, defaults: Views) {
  return {
    conversation: [path, beside].find(isConversation) ?? defaults.conversation,
    work: [path, beside].find(isWork) ?? defaults.work,
    front: isConversation(path) || isWork(path) ? path : defaults.front,
  } satisfies Views;
}
