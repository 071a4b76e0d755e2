import { type Change, indexInfo, isRegularFile, toText } from './change.js';
import type { Checkout } from './checkout.js';

/**
 * Prints three lists of ids: of the files as a checkout writes them, as they are now, and as git
 * would store them now.
 */
const HASH = `
cd "$folder"
temp=$(mktemp -d)
trap 'rm -rf "$temp"' EXIT
export GIT_DIR="$(git rev-parse --absolute-git-dir)" GIT_WORK_TREE="$PWD"
export GIT_INDEX_FILE="$temp/index" GIT_LFS_SKIP_SMUDGE=1
git update-index --add -z --index-info
git checkout-index --all --prefix="$temp/files/"
git -c core.quotePath=true ls-files >"$temp/paths"
(cd "$temp/files" && GIT_WORK_TREE=. git hash-object --no-filters --stdin-paths <../paths)
git hash-object --no-filters --stdin-paths <"$temp/paths"
git hash-object --stdin-paths <"$temp/paths"
`;

interface Options {
  /** The repository's folder in the checkout, with a "/". */
  prefix?: string;
  /** A folder of objects to look into as well. */
  objects?: string;
}

/**
 * Finds the changes that nobody made: the file is byte for byte as it was checked out, and only its
 * attributes, such as `text` or `filter=lfs`, make git store it in another way.
 */
export async function findRenormalised(
  checkout: Checkout,
  changes: Change[],
  { prefix = '', objects }: Options = {},
): Promise<Set<Change>> {
  const modified = changes
    .filter(
      ({ before, after }) => isRegularFile(before) && before.slice(0, 6) === after.slice(0, 6),
    )
    .filter(({ path }) => checkout.stat(prefix + path)?.isFile())
    .sort((one, other) => (one.path < other.path ? -1 : 1));
  if (modified.length === 0) return new Set();

  const printed = await checkout.run(HASH, {
    input: indexInfo(modified.map(({ path, before }) => [path, before])),
    env: { folder: toText(prefix) || '.' },
    objects,
  });
  const ids = printed.split('\n');
  return new Set(
    modified.filter(({ after }, index) => {
      const [written, now, stored] = [0, 1, 2].map((list) => ids[list * modified.length + index]);
      return written === now && after.endsWith(` ${stored}`);
    }),
  );
}
