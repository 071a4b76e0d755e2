import type { Release, ReleaseCard } from '#contracts/release/v1/release';
import type { Git } from '#git';
import { contains, mergeFrom } from '../git-forge/history.js';
import type { Mirror } from '../git-forge/mirror.js';
import type { PullRequestRow } from '../pull-requests/pull-request.entity.js';
import { savedRefsOf } from '../saved-work/saved-refs.js';

const MOST_CONFLICTS = 20;

/** What one card brought: the difference between two commits. */
export interface Brought {
  card: ReleaseCard;
  from: string;
  to: string;
}

/** The last of these on the base branch, which therefore holds them all. */
export async function lastLanded(git: Git, tip: string, commits: string[]): Promise<string> {
  let last: string | undefined;
  for (const commit of commits) {
    // Somebody may have rewritten the branch.
    if (!(await git.resolve(commit)) || !(await contains(git, tip, commit))) continue;
    if (!last || (await contains(git, commit, last))) last = commit;
  }
  return last ?? tip;
}

export async function broughtBy(
  mirror: Mirror,
  card: ReleaseCard,
  { mergeBase, head, forgePull }: PullRequestRow,
  signal: AbortSignal,
): Promise<Brought> {
  // After a squash or a rebase no branch leads to the head, so a new mirror lacks it.
  if (forgePull && !(await mirror.git.resolve(head))) {
    await mirror.fetchRefs([`refs/pull/${forgePull.number}/head`], signal);
  }
  const to = (await mirror.git.resolve(head)) ?? card.mergedCommit;
  return { card, from: mergeBase ?? `${card.mergedCommit}^`, to };
}

/**
 * Undoes the cards, the latest first, on top of the release itself. Work that has merged since is
 * then the merge train's to take in, as for any other branch.
 */
export async function makeRevert(git: Git, release: Release, changes: Brought[]) {
  let { commit } = release;
  for (const { card, from, to } of changes.toReversed()) {
    const { tree, conflicts } = await mergeFrom(git, to, commit, from);
    if (conflicts.length > 0) return { card: card.card, conflicts: conflicts.slice(0, 3) };
    const input = `Revert ${card.card}: ${card.title}\n\nThe release ${release.version} was bad.\n`;
    commit = await git.run(['commit-tree', tree, '-p', commit], { input });
  }
  return commit;
}

/** Whether `found` is what `makeRevert` gave at another time, when it has now given `made`. */
export async function isSameRevert(git: Git, release: Release, found: string, made: string) {
  if ((await git.resolve(`${found}~${release.cards.length}`)) !== release.commit) return false;
  return git.test(['diff-tree', '--quiet', found, made]);
}

/** Makes a card's change again on top of the revert, and leaves it where runners look for it. */
export async function saveRework(
  { git, url }: Mirror,
  { card, from, to }: Brought,
  revert: string,
): Promise<ReleaseCard> {
  const { tree, conflicts } = await mergeFrom(git, from, revert, to);
  const input = `${card.card}: ${card.title}\n\nMade again after its release was reverted.\n`;
  const reworkCommit = await git.run(['commit-tree', tree, '-p', revert], { input });
  // By force, over what a pass that was cut short may have left and nobody has heard of.
  const ref = `${savedRefsOf(card.card)}reverted-${card.pullRequest}`;
  await git.run(['push', '--', url, `+${reworkCommit}:${ref}`]);
  return { ...card, reworkCommit, reworkConflicts: conflicts.slice(0, MOST_CONFLICTS) };
}
