import type { Move, MoveCause } from '#workflow';

const WHY: Record<MoveCause, string> = {
  hand: '',
  carry: ' as the work began',
  playbook: ' when the playbook had finished',
  rejection: ' because a review rejected it',
  new_commit: ' because a new commit must be judged',
  merge: ' because it has merged',
  release: ' with its release',
  revert: ' because its release was reverted',
  column_removed: ' because the column was removed',
  express: ' by the Express hop',
  epic: ' by the Epic hop',
  under: ' by the Under hop',
  parent_pulls: ' by the Parent pulls hop',
  sendback: ' by the Sendback hop, to be shortened or split',
  approve: ' by the Approve hop',
  close: ' by the Close hop',
};

export function routeOf({ from, to, cause }: Move): string {
  return `${from === to ? 'back' : `from ${from?.name}`} to ${to.name}${WHY[cause]}`;
}

export const moveSentence = (move: Move) => `Moved ${routeOf(move)}.`;
