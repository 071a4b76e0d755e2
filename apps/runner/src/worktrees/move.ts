import type { WorktreeContext } from './context.js';
import type { Reconciled } from './reconcile.js';
import type { Snapshot } from './snapshot.js';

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

/**
 * Puts the checkout on its branch, at the reconciled commit. Only the files that this changes are
 * touched, so what set-up left and what was held back stay where they are. With `keepFiles`, the
 * agent's version of them gets a branch.
 */
export async function moveCheckout(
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
