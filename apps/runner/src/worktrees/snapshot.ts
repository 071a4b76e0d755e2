import { indexInfo, isGitlink, joinPaths, splitPaths } from '../checkouts/change.js';
import { ENTER, type FileChange, scan } from '../checkouts/scan.js';
import type { WorktreeContext } from './context.js';

export const LARGEST_NEW_FILE = 10 * 1024 * 1024;
export const MOST_NEW_FILES = 500;

/** Prints where HEAD is, then the commits of a Snapshot, one a line. */
const POSITION = `
head=$(git rev-parse -q --verify 'HEAD^{commit}' ||
  git rev-parse -q --verify "refs/heads/$branch^{commit}" || echo "$base")
if [ -d .git/rebase-merge ] || [ -d .git/rebase-apply ]; then echo rebasing
elif [ "$(git symbolic-ref -q HEAD)" = "refs/heads/$branch" ]; then echo on-branch
else echo elsewhere
fi
echo "$head"
git rev-parse -q --verify "refs/heads/$branch^{commit}" || echo "$head"
git rev-parse -q --verify 'MERGE_HEAD^{commit}' || echo "$head"
git for-each-ref --format='%(objectname)' refs/heads
git rev-list --walk-reflogs refs/stash -- 2>/dev/null || true
`;

const ADD = `${ENTER}
rm -f "$GIT_INDEX_FILE"
git read-tree "$head"
git update-index --add --replace -z --stdin
`;

const COMMIT = `${ENTER}
git update-index --add --replace -z --index-info
export GIT_AUTHOR_NAME="$name" GIT_AUTHOR_EMAIL="$email"
export GIT_COMMITTER_NAME="$name" GIT_COMMITTER_EMAIL="$email"
git commit-tree "$(git write-tree)" -p "$head" \${merging:+-p "$merging"} -m "$subject"
`;

const IN_FOLDERS = `xargs -0 git -c core.excludesFile=/dev/null ls-files -z --others --exclude-standard --`;

/** A checkout as an agent left it. Each of its commits is in the staging repository too. */
export interface Snapshot {
  position: 'on-branch' | 'elsewhere' | 'rebasing';
  head: string;
  branchHead: string;
  /** A commit of the agent's uncommitted changes on top of the head, or the head if there are none. */
  files: string;
  /** The heads of all branches and stashes. */
  others: string[];
  /** The paths of the uncommitted changes. */
  uncommitted: string[];
  /** New files that are too large or too many for the runner to commit on the agent's behalf. */
  bulk: { paths: string[]; tooMany: boolean };
  /** The agent's changes inside submodules, which no commit of the project's can hold. */
  inSubmodules: FileChange[];
  /** Files written to set-up's stores since set-up. They are left out, so somebody has to be told. */
  inStores: string[];
}

/** This changes no file, branch or index of the agent's, so it is safe while the agent runs. */
export async function takeSnapshot(context: WorktreeContext): Promise<Snapshot> {
  const { checkout, staging, metadata, heads } = context;
  const { branch = '' } = metadata.read();
  const printed = await checkout.run(POSITION, { env: { branch, base: heads.base } });
  const [position, head = '', branchHead = '', merged = '', ...others] = printed.split('\n');

  const { changes } = await scan(checkout, head);
  metadata.baseline.add(metadata.baseline.findUnignored(checkout, changes));
  const own = changes.filter((change) => metadata.baseline.isAgents(change));
  const here = own.filter(({ within }) => !within);
  const bulk = await findBulk(context, here, merged === head ? undefined : merged);
  const stray = new Set(bulk.paths);
  const committed = here.filter(({ path }) => !stray.has(path));
  const needsCommit = committed.length > 0 || merged !== head || metadata.baseline.keepsAny;
  const files = needsCommit ? await commit(context, committed, head, merged) : head;

  // A gitlink that `git add` made of a nested repository is dropped, and is not worth reporting.
  const isStrayGitlink = ({ path, before, after }: FileChange) =>
    isGitlink(before) && !after && checkout.stat(`${path}/.git`);

  await staging.receive([files, branchHead, ...others]);
  return {
    ...{ position: position as Snapshot['position'], head, branchHead, files, others, bulk },
    uncommitted: committed.filter((change) => !isStrayGitlink(change)).map(({ path }) => path),
    inSubmodules: own.filter(({ within }) => within),
    inStores: await writtenToStores(context),
  };
}

async function writtenToStores({ checkout, metadata: { baseline } }: WorktreeContext) {
  if (baseline.stores.length === 0) return [];
  const listed = await checkout.run(IN_FOLDERS, { input: joinPaths(baseline.stores) });
  return splitPaths(listed).filter((path) => !baseline.datesFromSetUp(checkout, path));
}

/** A file that has only been moved, or that a merge under way has brought, is not new. */
async function findBulk({ checkout }: WorktreeContext, own: FileChange[], merged?: string) {
  const known = new Set(own.map(({ before }) => before));
  if (merged) {
    const listed = await checkout.run('git ls-tree -r "$merged"', { env: { merged } });
    for (const [, mode, id] of listed.matchAll(/^(\d+) \w+ (\w+)/gm)) known.add(`${mode} ${id}`);
  }
  const added = own.flatMap(({ path, before, after }) => (before || known.has(after) ? [] : path));
  const tooMany = added.length > MOST_NEW_FILES;
  const isLarge = (path: string) => (checkout.stat(path)?.size ?? 0) > LARGEST_NEW_FILE;
  return { paths: tooMany ? added : added.filter(isLarge), tooMany };
}

async function commit(
  context: WorktreeContext,
  changes: FileChange[],
  head: string,
  merged: string,
) {
  const { card, checkout, metadata } = context;
  const { name, email } = checkout.origin.committer;
  const subject = metadata.read().subject ?? card;
  const env = { folder: '.', head, merging: merged === head ? '' : merged, subject, name, email };
  const run = (script: string, input: string) => checkout.run(script, { env, input });
  const isFile = ({ after }: FileChange) => after !== '' && !isGitlink(after);
  await run(ADD, joinPaths(changes.filter(isFile).map(({ path }) => path)));
  const rest = changes.filter((change) => !isFile(change));
  return run(COMMIT, indexInfo(rest.map(({ path, after }) => [path, after])));
}
