import { posix } from 'node:path';
import { isGitlink, joinPaths, splitPaths, toText } from '../checkouts/change.js';
import type { FileChange } from '../checkouts/scan.js';
import type { WorktreeContext } from './context.js';
import { LARGEST_NEW_FILE, MOST_NEW_FILES } from './snapshot.js';

const FIND = `find . -path ./.git -prune -o -name .git -prune -print0`;
const IGNORED = 'GIT_LITERAL_PATHSPECS=0 git check-ignore -z --stdin --no-index || [ $? = 1 ]';

/** A linked worktree has no commits of its own: its branches are the checkout's. */
const PATCHES = `
git() { command git --git-dir="$folder/.git" "$@"; }
[ ! -f "$(git rev-parse --absolute-git-dir)/commondir" ] || exit 0
temp=$(mktemp)
trap 'rm -f "$temp"' EXIT
git log --reverse --patch --binary --format=email --diff-merges=first-parent --no-ext-diff \\
  --ignore-missing --branches HEAD $(git rev-list --walk-reflogs refs/stash -- 2>/dev/null) \\
  --not --remotes --alternate-refs >"$temp"
[ -s "$temp" ] || exit 0
echo "$(command git hash-object -w --no-filters "$temp") $(wc -c <"$temp")"
`;

const STORE = `xargs -0 git hash-object -w --no-filters --`;

const COMMIT = `
export GIT_INDEX_FILE="$PWD/.git/yardmaster-index"
rm -f "$GIT_INDEX_FILE"
git update-index --add -z --index-info
git commit-tree "$(git write-tree)" -m "Work in submodules"
`;

export interface NestedWork {
  /** Files for the saved commit, in a folder `NAME.saved` beside each repository. */
  entries: [path: string, side: string][];
  /** The paths that are too large to save. */
  tooLarge: string[];
}

/**
 * Collects the agent's work in submodules and nested repositories: the commits as patches, and the
 * uncommitted files. Their whole history is not taken, since it may be private to others.
 */
export async function collectNestedWork(
  context: WorktreeContext,
  changes: FileChange[],
): Promise<NestedWork> {
  const { checkout, staging } = context;
  const work: NestedWork = { entries: [], tooLarge: [] };
  for (const folder of await nestedRepositories(context)) {
    const printed = await checkout.run(PATCHES, { env: { folder: toText(folder) } });
    const [id, size] = printed.split(/\s+/);
    if (Number(size) > LARGEST_NEW_FILE) work.tooLarge.push(folder);
    else if (id) work.entries.push([`${folder}.saved/commits.patch`, `100644 ${id}`]);
  }

  const present = changes.filter(
    ({ path, after }) => !isGitlink(after) && checkout.stat(path)?.isFile(),
  );
  const fits = ({ path }: FileChange) =>
    present.length <= MOST_NEW_FILES && (checkout.stat(path)?.size ?? 0) <= LARGEST_NEW_FILE;
  const files = present.filter(fits);
  for (const change of present) if (!fits(change)) work.tooLarge.push(change.path);
  if (files.length > 0) {
    const input = joinPaths(files.map(({ path }) => path));
    const ids = (await checkout.run(STORE, { input })).split('\n');
    files.forEach(({ path, within = '' }, index) => {
      const saved = posix.join(`${within}.saved/files`, path.slice(within.length));
      work.entries.push([saved, `100644 ${ids[index]}`]);
    });
  }

  if (work.entries.length === 0) return work;
  const input = work.entries.map(([path, side]) => `${side}\t${path}\0`).join('');
  await staging.receive([await checkout.run(COMMIT, { input })]);
  return work;
}

/** A repository in an ignored folder belongs to some tool, and is left out. */
async function nestedRepositories({ checkout }: WorktreeContext): Promise<string[]> {
  const found = splitPaths(await checkout.run(FIND)).map((path) => path.slice(2, -'/.git'.length));
  if (found.length === 0) return [];
  const ignored = new Set(splitPaths(await checkout.run(IGNORED, { input: joinPaths(found) })));
  const isRepository = (at: string) => checkout.stat(at)?.isFile() || checkout.stat(`${at}/HEAD`);
  return found.filter((folder) => !ignored.has(folder) && isRepository(`${folder}/.git`));
}
