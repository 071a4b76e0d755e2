import { contains, mergeBase, mergeFrom, mergeTrees, rebaseOnto } from '#git';
import { commitAs, forkPointOf, messageFor, type WorktreeContext } from './context.js';
import { rewrite } from './rewriter.js';
import type { Snapshot } from './snapshot.js';

export interface Reconciled {
  /** Where the branch belongs. The remote head is always among its ancestors. */
  commit: string;
  /** A commit with the files that the worktree has now, less those that are not the agent's. */
  found: string;
  /** A commit with the files that the worktree should have. */
  files: string;
  /** Nothing but the agent's own commits has gone into `commit`. */
  unmoved: boolean;
  /** Some of the snapshot's work is in neither `commit` nor `files`, and has to be saved. */
  conflict: boolean;
}

/**
 * Joins what an agent left with what the repository has, so that no push needs force. If the agent
 * has `finished`, its uncommitted changes are committed. This changes nothing in the checkout.
 */
export async function reconcile(
  context: WorktreeContext,
  snapshot: Snapshot,
  finished: boolean,
): Promise<Reconciled> {
  const { git } = context.staging;
  const found = await rewrite(context, snapshot.files);
  const head = finished ? found : await rewrite(context, snapshot.head);
  const isOffBranch = !finished && (await isTemporarilyOffBranch(context, snapshot, head));
  const work = isOffBranch ? await rewrite(context, snapshot.branchHead) : head;

  const joined = await joinWithRemote(context, await rebaseOffRemovedCommits(context, work));
  const commit = joined ?? remoteHeadOf(context) ?? work;
  const result = { commit, found, unmoved: commit === work };
  if (snapshot.position === 'rebasing') {
    return { ...result, files: result.unmoved ? found : commit, conflict: !result.unmoved };
  }
  if (!joined || found === head) return { ...result, files: commit, conflict: !joined };
  if (commit === head) return { ...result, files: found, conflict: false };
  // The branch has moved under uncommitted changes, so they are carried over to it.
  const { tree, conflicts } = await mergeFrom(git, head, commit, found);
  const files = conflicts.length > 0 ? commit : await git.run(['commit-tree', tree, '-p', commit]);
  return { ...result, files, conflict: conflicts.length > 0 };
}

export function remoteHeadOf({ metadata, heads }: WorktreeContext): string | undefined {
  return heads.branches.get(metadata.read().branch ?? '');
}

/** The last head that the worktree and the remote branch had in common. */
export async function lastSynced(context: WorktreeContext): Promise<string | undefined> {
  const { pushed, offered } = context.metadata.read();
  const remote = remoteHeadOf(context);
  if (!remote || !offered || offered === pushed) return remote && pushed;
  const { git } = context.staging;
  return (await git.resolve(offered)) && (await contains(git, remote, offered)) ? offered : pushed;
}

/**
 * An agent that was cut off in a rebase, or on another branch with no commit of its own, has not
 * left its branch for good. It may only have been trying a test on the base.
 */
async function isTemporarilyOffBranch(context: WorktreeContext, snapshot: Snapshot, head: string) {
  if (snapshot.position !== 'elsewhere') return snapshot.position === 'rebasing';
  const { pushed, start } = context.metadata.read();
  const known = [pushed, start, await rewrite(context, snapshot.branchHead)];
  return (await context.staging.listNew([], [head], known)).length === 0;
}

/**
 * Moves work to the new base if it is based on commits that a rewrite has removed. If the pushed
 * branch has those commits already, moving it takes force, and is left to the release service.
 */
export async function rebaseOffRemovedCommits(
  context: WorktreeContext,
  head: string,
): Promise<string> {
  const { staging, checkout, heads } = context;
  const { commit: fork, removed } = await forkPointOf(context, head);
  const synced = removed && (await lastSynced(context));
  if (!removed || !fork || (synced && (await contains(staging.git, synced, fork)))) return head;
  const move = { head, fork, onto: heads.base, message: messageFor(context) };
  const moved = await rebaseOnto(staging.git, checkout.origin.committer, move);
  return 'commit' in moved ? moved.commit : head;
}

/** Merges the work with the remote branch. Returns nothing if it conflicts with what others pushed. */
async function joinWithRemote(context: WorktreeContext, work: string) {
  const { git } = context.staging;
  const remote = remoteHeadOf(context);
  if (!remote) return work;
  const synced = await lastSynced(context);
  // A runner was killed after it had brought the worktree up to a rewritten branch.
  if (synced && !(await contains(git, work, synced)) && (await contains(git, work, remote))) {
    return work;
  }
  const own = synced ? await onTopOf(context, synced, work) : work;
  if (own === synced || (await contains(git, remote, own))) return remote;
  if (remote === synced) return own;
  // A runner was killed after it had pushed this very work.
  if (await context.staging.sameFiles(own, remote)) return remote;

  // What somebody has taken off the branch by force stays out.
  if (synced && !(await contains(git, remote, synced))) {
    const move = { head: own, fork: synced, onto: remote, message: messageFor(context) };
    const moved = await rebaseOnto(git, context.checkout.origin.committer, move);
    return 'commit' in moved ? moved.commit : undefined;
  }
  if (await contains(git, own, remote)) return own;
  const { tree, conflicts } = await mergeTrees(git, own, remote);
  const body = 'Merge what was pushed to this branch meanwhile.';
  return conflicts.length > 0 ? undefined : commitAs(context, tree, [own, remote], body);
}

/** If the agent has amended, rebased or reset pushed commits, this puts its files on top of them. */
async function onTopOf(context: WorktreeContext, pushed: string, work: string): Promise<string> {
  const { staging, heads } = context;
  const { git } = staging;
  if (await contains(git, work, pushed)) return work;
  if (await staging.sameFiles(work, pushed)) return pushed;
  // Work that went back to an older base must not undo what the base has gained since.
  const fork = await mergeBase(git, pushed, heads.base);
  const caughtUp = fork ? await mergeTrees(git, work, fork) : undefined;
  const tree = caughtUp?.conflicts.length === 0 ? caughtUp.tree : work;
  const parents = (await contains(git, pushed, work)) ? [pushed] : [pushed, work];
  return commitAs(context, tree, parents, 'Replace the commits that were pushed before.');
}
