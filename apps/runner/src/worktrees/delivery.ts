import { contains } from '#git';
import { listPaths } from '../checkouts/change.js';
import { type Objection, objectionIn } from '../repositories/held-back.js';
import type { WorktreeContext } from './context.js';
import { refuseTakenBranch } from './own-branch.js';
import { recordForkPoint, pushToBranch, squashUnpushed } from './publisher.js';
import { lastSynced, reconcile, type Reconciled, remoteHeadOf } from './reconcile.js';
import { rewrite } from './rewriter.js';
import { saveWork } from './saved-work.js';
import { MOST_NEW_FILES, type Snapshot, takeSnapshot } from './snapshot.js';

/**
 * Fetches the runner's commits, changes the files from `$found` to `$files`, and moves the branch.
 * Commits that would be left without a branch get one, so that the clean-up saves them.
 */
const MOVE = `
unset GIT_ALTERNATE_OBJECT_DIRECTORIES
git fetch --quiet --no-tags --no-write-fetch-head --no-recurse-submodules -- "$staging" $needed
for id in $dropped; do git update-ref "refs/heads/earlier-$id" "$id"; done
if [ -n "$files" ]; then
  git read-tree --reset "$found"
  git read-tree --reset -u "$files"
fi
git update-ref "refs/heads/$branch" "$commit"
git symbolic-ref HEAD "refs/heads/$branch"
[ -n "$reset" ] || exit 0
rm -rf .git/rebase-merge .git/rebase-apply .git/sequencer .git/BISECT_*
git reset --quiet
`;

export type ConfirmLease = () => Promise<void>;

export interface SyncResult extends Reconciled {
  snapshot: Snapshot;
  /** The saved ref of any work that could not stay on the branch. */
  savedRef?: string;
  /** Why the work, or some of it, has not been pushed. */
  objection?: Objection;
}

/** What in a worktree keeps its files from being committed and pushed as the finished work. */
export function objectionsToFinishing({ position, bulk, inSubmodules }: Snapshot): Objection[] {
  const what = bulk.tooMany
    ? `${bulk.paths.length} new files, more than the limit of ${MOST_NEW_FILES},`
    : 'New files over the limit of 10 MiB';
  const folders = [...new Set(inSubmodules.map(({ within = '' }) => within))];
  const objections = [
    position === 'rebasing' && {
      problem: 'The worktree is in the middle of a rebase',
      fix: 'finish or abort it',
    },
    bulk.paths.length > 0 && {
      problem: `${what} were left uncommitted (${listPaths(bulk.paths)})`,
      fix: 'delete or ignore them, or commit them itself if they belong to the change',
      needsPerson: true,
    },
    folders.length > 0 && {
      problem: `There are changes inside the submodule or linked worktree ${listPaths(folders)} (${listPaths(inSubmodules.map(({ path }) => path))}), which the project's commits cannot hold`,
      fix: 'undo them, or pin a commit that has them once somebody has pushed it to that repository',
      needsPerson: true,
    },
  ];
  return objections.filter((objection) => objection !== false);
}

/**
 * Puts the worktree on its branch, with all of the agent's commits and all of the repository's.
 * Given a lease, it pushes first, and leaves the worktree as it is if that is refused. If the agent
 * has `finished`, its uncommitted changes are committed. No agent may be at work.
 */
export async function syncWorktree(
  context: WorktreeContext,
  { finished = false, lease }: { finished?: boolean; lease?: ConfirmLease } = {},
): Promise<SyncResult> {
  await refuseTakenBranch(context);
  const snapshot = await takeSnapshot(context);
  const [objection] = finished ? objectionsToFinishing(snapshot) : [];
  const result = await reconcile(context, snapshot, finished && !objection);
  const saved = result.conflict ? await saveWork(context, snapshot) : undefined;
  const synced = { ...result, snapshot, objection, savedRef: saved?.ref };

  let remote = remoteHeadOf(context);
  if (lease && (await needsPush(context, result.commit))) {
    try {
      synced.commit = await pushOrSquash(context, result.commit, lease);
    } catch (error) {
      const refused = objectionIn(error);
      return { ...synced, objection: objection ?? refused };
    }
    remote = synced.commit;
  }
  await moveCheckout(context, snapshot, synced, { keepFiles: saved?.unsaved !== undefined });
  // The push is recorded only now that the worktree has it. If the runner were killed between the
  // record and the move, the agent would seem to have dropped what others added to the branch.
  await recordRemoteHead(context, remote);
  await recordForkPoint(context, synced.commit);
  return synced;
}

/** Pushes a head that only adds to the branch. Any other head has to wait for `syncWorktree`. */
export async function pushFastForward(context: WorktreeContext, head: string, lease: ConfirmLease) {
  const { staging, metadata } = context;
  const { git } = staging;
  await staging.receive([head]);
  const commit = await rewrite(context, head);
  const remote = remoteHeadOf(context);
  if (
    remote &&
    (remote !== (await lastSynced(context)) || !(await contains(git, commit, remote)))
  ) {
    return;
  }
  if (!(await needsPush(context, commit))) return;
  await pushToBranch(context, commit, async () => {
    await lease();
    metadata.update({ offered: commit });
  });
  metadata.update({ pushed: commit });
}

export async function recordRemoteHead(
  { staging, metadata, heads }: WorktreeContext,
  remote?: string,
) {
  const pushed = remote && !(await contains(staging.git, heads.base, remote)) ? remote : undefined;
  metadata.update({ pushed, offered: pushed });
}

/** Whether a push would change the branch, and give it something that the base lacks. */
async function needsPush(context: WorktreeContext, commit: string): Promise<boolean> {
  const { staging, heads } = context;
  return commit !== remoteHeadOf(context) && !(await contains(staging.git, heads.base, commit));
}

/** Returns the commit that the branch now has. */
async function pushOrSquash(context: WorktreeContext, commit: string, lease: ConfirmLease) {
  try {
    await pushToBranch(context, commit, lease);
    return commit;
  } catch (error) {
    if (!objectionIn(error).mayBeHistory) throw error;
    const squashed = await squashUnpushed(context, commit);
    if (await needsPush(context, squashed)) await pushToBranch(context, squashed, lease);
    return squashed;
  }
}

/**
 * Puts the checkout on its branch, at the reconciled commit. Only the files that this changes are
 * touched, so what set-up left and what was held back stay where they are. With `keepFiles`, the
 * agent's version of them gets a branch.
 */
async function moveCheckout(
  { checkout, staging, metadata }: WorktreeContext,
  { position, head, branchHead, files: snapshot }: Snapshot,
  { commit, found, files, unmoved }: Reconciled,
  { keepFiles }: { keepFiles: boolean },
): Promise<void> {
  // A rebase under way is left for the next round to finish.
  if (position === 'rebasing' && unmoved) return;
  if (position === 'on-branch' && commit === head && found === files) return;
  const sameFiles = await staging.sameFiles(found, files);
  // If only the commit's id differs, what the agent has staged and a merge under way both stay.
  const isRenamed =
    position === 'on-branch' &&
    unmoved &&
    commit !== found &&
    sameFiles &&
    (await staging.sameFiles(commit, head));
  const isDropped = position === 'elsewhere' && branchHead !== head;
  await checkout.run(MOVE, {
    objects: staging.objects,
    env: {
      ...{ staging: staging.path, branch: metadata.read().branch ?? '', commit, found },
      needed: [...new Set(sameFiles ? [commit] : [commit, found, files])].join(' '),
      files: sameFiles ? '' : files,
      dropped: [isDropped ? branchHead : '', keepFiles ? snapshot : ''].join(' '),
      reset: isRenamed ? '' : 'yes',
    },
  });
}
