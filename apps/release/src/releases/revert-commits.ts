import type { Release, ReleaseCard } from '#contracts/release/v1/release';
import { contains, type Git, mergeFrom, withTrailers, writeCommit } from '#git';
import type { Mirror } from '../git/mirror.js';
import type { ChangeEntity } from '../pull-requests/change.entity.js';
import { titleOf, trailersOf } from '../pull-requests/description.js';
import type { PullRequestEntity } from '../pull-requests/pull-request.entity.js';
import { pushRef, savedRefsOf } from '../repositories/own-refs.js';

const MOST_CONFLICTS = 20;

/** What one card brought: the difference between two commits. */
export interface CardDiff {
  card: ReleaseCard;
  change: ChangeEntity;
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

export async function diffOf(
  mirror: Mirror,
  { card, change }: Pick<CardDiff, 'card' | 'change'>,
  { mergeBase, head, forgePull }: PullRequestEntity,
  signal: AbortSignal,
): Promise<CardDiff> {
  // After a squash or a rebase no branch leads to the head, so a new mirror lacks it.
  if (forgePull && !(await mirror.git.resolve(head))) {
    await mirror.fetchRefs([`refs/pull/${forgePull.number}/head`], signal);
  }
  const to = (await mirror.git.resolve(head)) ?? card.mergedCommit;
  return { card, change, from: mergeBase ?? `${card.mergedCommit}^`, to };
}

/** Undoes the cards, the latest first, in one commit each on top of `onto`. */
export async function makeRevert(
  mirror: Mirror,
  release: Release,
  changes: CardDiff[],
  onto: string,
) {
  const { git } = mirror;
  const committer = await mirror.committer();
  let commit = onto;
  for (const { card, change, from, to } of changes.toReversed()) {
    const { tree, conflicts } = await mergeFrom(git, to, commit, from);
    if (conflicts.length > 0) return { card: card.card, conflicts: conflicts.slice(0, 3) };
    const message = `${revertSubject(change)}\n\nThe release ${release.version} was bad.`;
    commit = await writeCommit(git, committer, { tree, parents: [commit], message });
  }
  return commit;
}

/** With a template it takes git's own form, which tools for conventional commits accept. */
export const revertSubject = (change: ChangeEntity) =>
  change.subject ? `Revert "${titleOf(change)}"` : `Revert ${titleOf(change)}`;

/** Whether `found` is what `makeRevert` gave at another time, when it has now given `made`. */
export async function isSameRevert(git: Git, found: string, made: string, cards: number) {
  const startOf = (commit: string) => git.resolve(`${commit}~${cards}`);
  if ((await startOf(found)) !== (await startOf(made))) return false;
  return git.test(['diff-tree', '--quiet', found, made]);
}

/** Makes a card's change again on top of the revert, and leaves it where runners look for it. */
export async function saveRework(
  mirror: Mirror,
  { card, change, from, to }: CardDiff,
  revert: string,
): Promise<ReleaseCard> {
  const { tree, conflicts } = await mergeFrom(mirror.git, from, revert, to);
  const text = `${titleOf(change)}\n\nMade again after its release was reverted.`;
  const rework = { tree, parents: [revert], message: withTrailers(text, trailersOf(change)) };
  const reworkCommit = await writeCommit(mirror.git, await mirror.committer(), rework);
  // By force, over what a pass that was cut short may have left and nobody has heard of.
  const ref = `${savedRefsOf(card.card)}reverted-${card.pullRequest}`;
  await pushRef(mirror, reworkCommit, ref, { force: true });
  return { ...card, reworkCommit, reworkConflicts: conflicts.slice(0, MOST_CONFLICTS) };
}
