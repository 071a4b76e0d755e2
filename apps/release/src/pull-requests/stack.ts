import { contains, type Git, mergeBase } from '#git';
import { outside } from '../git-forge/fork-points.js';
import { isLive, type PullRequestRow } from './pull-request.entity.js';
import type { Work } from './work.js';

/** The branch of the card below until that has merged, and the card's base branch from then on. */
export function targetOf(below: PullRequestRow | undefined, trunk: string): string {
  return below && below.state !== 'merged' ? below.branch : trunk;
}

export function retarget({ pull, below, trunk }: Work): void {
  const baseBranch = targetOf(below, trunk);
  if (baseBranch !== pull.baseBranch) Object.assign(pull, { baseBranch, baseCommit: null });
}

/** Here, or still on the forge. */
export function targets(pull: PullRequestRow, branch: string): boolean {
  const onForge = pull.forgePull?.state === 'open' && pull.forgePull.base === branch;
  return isLive(pull) && (pull.baseBranch === branch || onForge);
}

/**
 * After the card below was squashed or rebased, the head has commits of it that the base never
 * will. Measured from the last of them, they are neither this card's change nor a conflict.
 */
export async function forkOf(git: Git, { pull, below }: Work, base: string) {
  if (!below?.mergedCommit) return null;
  const inBase = (await outside(git, [below.mergedCommit], [base])).length === 0;
  if (!inBase || (await contains(git, pull.head, below.mergedCommit))) return null;
  const known = (await git.resolve(below.head)) ?? (pull.fork && (await git.resolve(pull.fork)));
  const fork = known && (await mergeBase(git, pull.head, known));
  return fork && !(await contains(git, base, fork)) ? fork : null;
}

export const mergedIntoStack = (branch: string) =>
  `It was merged into ${branch}, which is not the base branch; it lands when that branch does.`;
