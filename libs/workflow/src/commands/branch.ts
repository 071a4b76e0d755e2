import slugify from '@sindresorhus/slugify';
import { stackBase } from '../gates/dependencies.js';
import type { Card, Course } from '../model/card.js';
import type { Situation } from '../model/situation.js';
import { isUnmerged, pullRequestOf, pushedCommit } from '../model/work.js';

const LONGEST_TITLE_PART = 40;

/** `card/c42-short-title`. The key alone makes it unique, whatever is left of the title. */
function branchName({ key, title }: Card, count: number): string {
  const words = slugify(title, { decamelize: false }).slice(0, LONGEST_TITLE_PART + 1);
  const short = words.length > LONGEST_TITLE_PART ? words.replace(/-[^-]*$/, '') : words;
  const parts = [key.replace('-', '').toLowerCase(), short, count > 1 ? `v${count}` : ''];
  return `card/${parts.filter(Boolean).join('-')}`;
}

function onNewBranch(card: Card, startCommit?: string): Course {
  const branchCount = card.course.branchCount + 1;
  return { ...card.course, branch: branchName(card, branchCount), branchCount, startCommit };
}

/** A work round goes on with the card's branch, unless that has merged or been closed. */
export function beforeWorkRound(situation: Situation): Course {
  const { card } = situation;
  const pullRequest = pullRequestOf(situation);
  if (pullRequest?.state === 'closed') return onNewBranch(card, pullRequest.head);
  if (card.course.branch && pullRequest?.state !== 'merged') return card.course;
  const base = card.course.branch ? undefined : stackBase(situation);
  return { ...onNewBranch(card, base?.finishedHead ?? undefined), stackedOn: base?.key };
}

/** For a card that has just been moved to where rework is done. */
export function afterFeedback(situation: Situation): Course {
  const { card } = situation;
  const head = pullRequestOf(situation)?.head ?? pushedCommit(card);
  const course = isUnmerged(situation) ? onNewBranch(card, head) : card.course;
  return { ...course, started: true };
}

/** For a card that has just been moved to where work is done. */
export function afterResuming({ card }: Pick<Situation, 'card'>, savedCommit?: string): Course {
  return { ...onNewBranch(card, savedCommit), started: true };
}
