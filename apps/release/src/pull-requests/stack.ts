import { contains, type Git, mergeBase } from '#git';
import type { CardWork } from './card-work.js';
import { notContainedIn } from './fork-points.js';
import { isLive, type PullRequestEntity } from './pull-request.entity.js';

/** Returns the branch of the card below until that has merged, and then the card's base branch. */
export function targetOf(below: PullRequestEntity | undefined, trunk: string): string {
  return below && below.state !== 'merged' ? below.branch : trunk;
}

export function retarget({ pull, below, trunk }: CardWork): void {
  const baseBranch = targetOf(below, trunk);
  if (baseBranch !== pull.baseBranch) Object.assign(pull, { baseBranch, baseCommit: null });
}

/** Whether a live pull request targets the branch, in the database or still on the forge. */
export function targets(pull: PullRequestEntity, branch: string): boolean {
  const onForge = pull.forgePull?.state === 'open' && pull.forgePull.base === branch;
  return isLive(pull) && (pull.baseBranch === branch || onForge);
}

/**
 * Returns the last commit that the head shares with a card below that was squashed or rebased. The
 * base will never have those commits; measured from this one, they cause no diff or conflict.
 */
export async function forkOf(git: Git, { pull, below }: CardWork, base: string) {
  if (!below?.mergedCommit) return null;
  const inBase = (await notContainedIn(git, [below.mergedCommit], [base])).length === 0;
  if (!inBase || (await contains(git, pull.head, below.mergedCommit))) return null;
  const known = (await git.resolve(below.head)) ?? (pull.fork && (await git.resolve(pull.fork)));
  const fork = known && (await mergeBase(git, pull.head, known));
  return fork && !(await contains(git, base, fork)) ? fork : null;
}

export const mergedIntoStack = (branch: string) =>
  `It was merged into ${branch}, which is not the base branch; it lands when that branch does.`;
