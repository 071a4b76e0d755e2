import type { Card } from '#browser-contracts/board/v1/card';
import { isLive } from '../cards/round.view.js';

/** The left pane shows one of these, and the right pane one of the work's views. */
const TALK = ['overview', 'transcript'] as const;
const WORK = ['report', 'diff', 'evidence', 'demo', 'details'] as const;

type TalkView = (typeof TALK)[number];
type WorkView = (typeof WORK)[number];
export type View = TalkView | WorkView;

export interface Views {
  talk: TalkView;
  work: WorkView;
  /** The one that is shown where there is room for only one. */
  front: View;
}

export const isTalk = (name?: string): name is TalkView => TALK.some((view) => view === name);
const isWork = (name?: string): name is WorkView => WORK.some((view) => view === name);

function workThatMatters({ type, rounds, pullRequest, closeTime }: Card): WorkView {
  if (rounds.length === 0 && !pullRequest) return 'details';
  if (type === 'analysis') return 'report';
  if (pullRequest?.state === 'merged' || pullRequest?.checksState === 'failed') return 'evidence';
  const builds = !closeTime && rounds.some((round) => round.kind === 'work' && isLive(round));
  return pullRequest || builds ? 'diff' : 'details';
}

/** What a card opens on when its address names nothing. */
export function whatMatters(card: Card): Views {
  const work = workThatMatters(card);
  if (card.round && (isLive(card.round) || card.round.phase === 'failed')) {
    return { talk: 'transcript', work, front: 'transcript' };
  }
  return { talk: 'overview', work, front: work === 'details' ? 'overview' : work };
}

/** The address's path names the view in front, and its `beside` the other pane's. */
export function viewsAt(path: string | undefined, beside: string | undefined, opening: Views) {
  return {
    talk: [path, beside].find(isTalk) ?? opening.talk,
    work: [path, beside].find(isWork) ?? opening.work,
    front: isTalk(path) || isWork(path) ? path : opening.front,
  } satisfies Views;
}
