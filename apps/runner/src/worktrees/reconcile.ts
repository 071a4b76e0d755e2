import type { Snapshot } from './checkout.js';
import type { Mirror } from './mirror.js';

/** What the runner knows of a card's branch outside its worktree. */
export interface Published {
  base: string;
  /** The branch's head in the repository. */
  remote?: string;
  /** The last head that this worktree pushed or was brought up to. */
  pushed?: string;
  /** Like `pushed`, but noted before a push, of which a killed runner never learns the result. */
  offered?: string;
}

export interface Reconciled {
  /** Where the branch belongs. The remote head is always among its ancestors. */
  commit: string;
  /** A commit whose files the worktree should have. */
  files: string;
  /** Some of the snapshot is in neither, and has to be saved. */
  conflict: boolean;
}

/** Joins what an agent left with what the repository has, so that no push needs force. */
export async function reconcile(
  mirror: Mirror,
  found: Snapshot,
  published: Published,
): Promise<Reconciled> {
  const { remote, pushed } = published;
  const own = await ownWork(mirror, found, published);
  // With nothing unpushed, follow the repository even where a person has rewritten the branch.
  const merged =
    !remote || own === pushed
      ? (remote ?? own)
      : await mirror.merge(own, remote, 'Merge what was pushed to this branch meanwhile');
  const commit = merged ?? remote ?? own;
  if (found.position === 'midway') {
    return { commit, files: commit, conflict: commit !== found.branchHead };
  }
  const files = merged && (await reapplyFiles(mirror, found, commit));
  return { commit, files: files ?? commit, conflict: !files };
}

async function ownWork(mirror: Mirror, found: Snapshot, { base, offered }: Published) {
  const work = await joinBranches(mirror, found, base);
  if (!offered || (await mirror.contains(work, offered))) return work;
  // The agent amended, rebased or reset: its files are what it wants, on top of what is public.
  return mirror.commit(work, [offered, work], 'Replace the commits that were rewritten');
}

async function joinBranches(mirror: Mirror, found: Snapshot, base: string): Promise<string> {
  const { position, head, branchHead } = found;
  if (position === 'on-branch') return head;
  if (position === 'midway' || (await mirror.contains(base, head))) return branchHead;
  const subject = 'Merge work from another branch';
  return (
    (await mirror.merge(branchHead, head, subject)) ??
    mirror.commit(head, [branchHead, head], subject)
  );
}

async function reapplyFiles(mirror: Mirror, { head, files }: Snapshot, commit: string) {
  if (files === head) return commit;
  if (commit === head) return files;
  // Both sides get the old head as their parent, so that only the uncommitted changes are merged.
  return mirror.merge(await mirror.commit(commit, [head], 'Moved'), files, 'Uncommitted files');
}
