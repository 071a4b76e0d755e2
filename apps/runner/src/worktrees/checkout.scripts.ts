// These run in the sandbox, as one shell each, because starting a sandbox costs more than git does.
// Their input arrives in variables.

/** Makes the git folder, or mends what a killed or careless agent has left of it. */
const MEND = String.raw`
set -eu
if [ -f .git/HEAD ] && [ -f .git/config ]; then
  find .git -name '*.lock' -type f -exec rm -f {} +
else
  git init --quiet --template=
  printf '[user]\nname = Yardmaster agent\nemail = agent@localhost\n[gc]\nauto = 0\n' >>.git/config
  printf '[remote "origin"]\npushurl = yardmaster-pushes-your-commits-for-you\n' >>.git/config
  git config remote.origin.url "$mirror"
  git config remote.origin.fetch "+refs/heads/$base_branch:refs/remotes/origin/$base_branch"
fi
printf '%s/objects\n' "$mirror" >.git/objects/info/alternates
`;

/** Updates origin/<base>. Given a commit, puts the branch there, with $files as its uncommitted state. */
export const PLACE = `${MEND}
git update-ref "refs/remotes/origin/$base_branch" "$base"
[ -n "$commit" ] || exit 0
rm -rf .git/rebase-merge .git/rebase-apply .git/sequencer
git read-tree -u --reset "$files"
git clean -fdq
git update-ref "refs/heads/$branch" "$commit"
git symbolic-ref HEAD "refs/heads/$branch"
[ "$files" = "$commit" ] && [ ! -f .git/MERGE_HEAD ] || git reset --quiet
`;

/** Prints the fields of a Snapshot, one a line. It changes no file, branch or index of the agent's. */
export const SNAPSHOT = `${MEND}
head=$(git rev-parse -q --verify HEAD || echo "$fallback")
merging=$(git rev-parse -q --verify MERGE_HEAD || true)
markers=$(git diff --name-only -z --diff-filter=U | xargs -0 grep -ls '^<<<<<<< ' -- /dev/null || true)
if [ -n "$markers" ] || [ -d .git/rebase-merge ] || [ -d .git/rebase-apply ]; then echo midway
elif [ "$(git symbolic-ref -q HEAD)" = "refs/heads/$branch" ] && [ -f .git/index ]; then echo on-branch
else echo elsewhere
fi
export GIT_INDEX_FILE="$GIT_DIR/snapshot-index"
cp -p .git/index "$GIT_INDEX_FILE" 2>/dev/null || git read-tree "$head"
git add --all
tree=$(git write-tree)
echo "$head"
if [ -z "$merging" ] && [ "$tree" = "$(git rev-parse "$head^{tree}")" ]; then echo "$head"
else git commit-tree "$tree" -p "$head" \${merging:+-p "$merging"} -m "$subject"
fi
git rev-parse -q --verify "refs/heads/$branch" || echo "$head"
git for-each-ref --format='%(objectname)' refs/heads
git stash list --format=%H
`;

export const BRANCH_HEAD = 'git rev-parse -q --verify "refs/heads/$branch" || true';
