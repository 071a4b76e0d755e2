// These run in the sandbox, as one shell each, because starting a sandbox costs more than git does.
// Their input arrives in variables.

const INIT = String.raw`
git init --quiet --template= --initial-branch="$first_branch"
printf '%s\n' "$config" >>.git/config
`;

const BORROW = String.raw`printf '%s/objects\n' "$mirror" >.git/objects/info/alternates`;

/** Fills an empty folder. Every card's start waits for this, so it runs as few programs as it can. */
export const CREATE = `
set -eu
first_branch=$branch
${INIT}
${BORROW}
git update-ref --stdin <<END &
create refs/remotes/origin/$base_branch $base
create refs/heads/$branch $commit
END
git read-tree -u --reset "$commit"
wait $!
`;

/** Makes the git folder, or mends what a killed or careless agent has left of it. */
const MEND = `
set -eu
if [ -f .git/HEAD ] && [ -f .git/config ]; then
  find .git -name '*.lock' -type f -exec rm -f {} +
else
  first_branch=master
  ${INIT}
fi
${BORROW}
`;

/** What a checkout's git config has beyond git's own. */
export function configOf(mirror: string, baseBranch: string): string {
  const quoted = (value: string) => `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return `[user]
name = Yardmaster agent
email = agent@localhost
[gc]
auto = 0
[remote "origin"]
pushurl = yardmaster-pushes-your-commits-for-you
url = ${quoted(mirror)}
fetch = ${quoted(`+refs/heads/${baseBranch}:refs/remotes/origin/${baseBranch}`)}`;
}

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
