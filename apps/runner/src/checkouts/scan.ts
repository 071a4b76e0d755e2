import {
  type Change,
  indexInfo,
  isGitlink,
  joinPaths,
  parseChanges,
  splitPaths,
  toText,
} from './change.js';
import type { Checkout } from './checkout.js';
import { excludesOf } from './git-config.js';
import { findRenormalised } from './renormalised.js';

// A scan works on a copy of the index, so it changes nothing that an agent can see. It writes no
// file to git's store either, since much of what it finds is never committed.

export const ENTER = `
cd "$folder"
export GIT_DIR="$(GIT_DIR=.git git rev-parse --absolute-git-dir)" GIT_WORK_TREE="$PWD"
export GIT_INDEX_FILE="$GIT_DIR/yardmaster-index"
rm -f "$GIT_INDEX_FILE.lock"
`;

/** Prints the changed files, then the new ones. A "/" separates the lists, since it is no path. */
const LIST = `
git diff-files -z --name-status --no-renames --ignore-submodules=dirty
printf '/\\0'
git ls-files -z --others --exclude-standard \${excludes:+"--exclude-from=$excludes"}
`;

/** Copies the index, and prints its entries and the declared submodules before the two lists. */
const BEGIN = `${ENTER}
rm -rf "$GIT_INDEX_FILE"
cp -p "$GIT_DIR/index" "$GIT_INDEX_FILE" 2>/dev/null && git ls-files -- none 2>/dev/null >&2 ||
  { rm -f "$GIT_INDEX_FILE"; git read-tree "$commit"; }
git ls-files -z --stage
printf '/\\0'
git config -z --file .gitmodules --get-regexp '^submodule\\..*\\.path$' 2>/dev/null || true
printf '/\\0'
${LIST}`;

const EDIT = `${ENTER}git update-index --add --replace -z --index-info\n${LIST}`;

/** Hashes the given files, and prints how the index then differs from the commit. */
const COMPARE = `${ENTER}
git update-index --add --remove --replace --info-only -z --stdin
git diff-index --cached -z --raw --no-renames --ignore-submodules=none "$commit" --
`;

/** Git looks into a nested repository only if the index has an entry in its folder. */
const PLACEHOLDER = '/.yardmaster-placeholder';
const EMPTY_FILE = '100644 e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';

export interface FileChange extends Change {
  /** The submodule or linked worktree that the file lies in. Such a change cannot be committed. */
  within?: string;
  /** The topmost folder around a new file that git did not know. It ends in "/". */
  newFolder?: string;
}

export interface Scan {
  changes: FileChange[];
  /** Each submodule's entry in the index, by its path. */
  pins: Map<string, string>;
}

/**
 * How the files differ from a commit, ignored ones aside. A repository that somebody has made inside
 * the checkout counts as a plain folder. `objects` is a further place to look for the commit.
 * `prefix` is the folder, with its "/", of a submodule that is to be scanned instead.
 */
export async function scan(
  checkout: Checkout,
  commit: string,
  objects?: string,
  prefix = '',
): Promise<Scan> {
  const folder = toText(prefix) || '.';
  const env = { folder, commit, excludes: prefix ? '' : excludesOf(checkout) };
  const run = (script: string, input?: string) => checkout.run(script, { env, input, objects });
  const gitAt = (path: string) => checkout.stat(`${prefix}${path}/.git`);

  const [staged = [], declared = [], ...lists] = splitLists(await run(BEGIN));
  const entries = staged.map((entry) => /^(\d+ \w+) \d\t([^]*)$/.exec(entry)?.slice(1) ?? []);
  const modules = new Set(declared.map((entry) => entry.slice(entry.indexOf('\n') + 1)));
  const gitlinks = entries.flatMap(([side = '', path = '']) =>
    isGitlink(side) && gitAt(path) ? [[path, side] as const] : [],
  );
  const pins = new Map(gitlinks.filter(([path]) => modules.has(path)));

  // Edit the index until git lists every file. A deleted file's entry can hide a folder of the same
  // name, and a nested repository can have another one inside it.
  let [changed = [], untracked = []] = lists;
  let edits = gitlinks.flatMap(([path]) => (pins.has(path) ? [] : [removal(path)]));
  const opened = new Set<string>();
  for (;;) {
    const nested = foldersIn(untracked).filter((path) => gitAt(path)?.isDirectory());
    edits.push(...deletedIn(changed).map(removal));
    for (const path of nested.filter((each) => !opened.has(each))) {
      opened.add(path);
      edits.push([path + PLACEHOLDER, EMPTY_FILE]);
    }
    edits = edits.filter(([path, side]) => side || !path.endsWith(PLACEHOLDER));
    if (edits.length === 0) break;
    [changed = [], untracked = []] = splitLists(await run(EDIT, indexInfo(edits)));
    edits = [];
  }

  const files = untracked.filter((path) => !path.endsWith('/'));
  const paths = [...changed.filter((_, index) => index % 2 === 1), ...files];
  const found = parseChanges(await run(COMPARE, joinPaths(paths)));
  const renormalised = await findRenormalised(checkout, found, { prefix, objects });
  const newFolderOf = newFolders(entries.map(([, path = '']) => path));
  const changes: FileChange[] = found
    .filter((change) => !renormalised.has(change))
    .map((change) => {
      const newFolder = change.before ? undefined : newFolderOf(change.path);
      const within = prefix.slice(0, -1) || undefined;
      const path = prefix + change.path;
      return { ...change, path, within, newFolder: newFolder && prefix + newFolder };
    });

  // A folder that git still lists whole has a file for its .git, as a linked worktree does.
  for (const path of [...pins.keys(), ...foldersIn(untracked)]) {
    const inner = await scan(checkout, 'HEAD', undefined, `${prefix}${path}/`);
    for (const change of inner.changes) changes.push(change);
  }
  return { changes, pins };
}

const removal = (path: string): [string, string] => [path, ''];

const foldersIn = (paths: string[]) =>
  paths.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));

/** `changed` holds a status, then its path. */
const deletedIn = (changed: string[]) =>
  changed.filter((_, index) => index % 2 === 1 && changed[index - 1] === 'D');

function splitLists(output: string): string[][] {
  const lists: string[][] = [[]];
  for (const entry of splitPaths(output)) {
    if (entry === '/') lists.push([]);
    else lists.at(-1)?.push(entry);
  }
  return lists;
}

/** The folders that lead to a path, the topmost first, each with its "/". */
export const foldersAbove = (path: string) =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));

function newFolders(tracked: string[]): (path: string) => string | undefined {
  let known: Set<string> | undefined;
  return (path) => {
    known ??= new Set(tracked.flatMap(foldersAbove));
    return foldersAbove(path).find((folder) => !known?.has(folder));
  };
}
