import { mkdirSync } from 'node:fs';
import { posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Git } from '#git';
import { fetchLfs, usesLfs } from '../repositories/lfs.js';
import type { Heads } from '../repositories/origin.js';
import { type FetchedSubmodule, Submodules } from '../repositories/submodules.js';
import { type Checkout, CheckoutError } from './checkout.js';
import { NO_PUSH, quoted, writeExcludes, writeGitConfig } from './git-config.js';

/**
 * Makes the current, empty folder a clone without files, and without git's sample hooks. The settings
 * are included afterwards, because their URL rule could match the mirror's own path.
 */
const CLONE = `
if [ ! -d .git ]; then
  git clone --quiet --shared --no-checkout --template= --branch "$base_branch" -- "$mirror" .
  mkdir .git/hooks .git/info
  : >.git/info/exclude
  printf '[include]\\n\\tpath = %s\\n' "$quoted_config" >>.git/config
fi
`;

const SET_ORIGIN = `
git config --replace-all remote.origin.url "$url"
git symbolic-ref refs/remotes/origin/HEAD "refs/remotes/origin/$base_branch"
`;

/** Repairs what a killed or careless agent has left of the git folder. It changes no working file. */
const REPAIR = `
if [ -d .git/objects ] && [ ! -L .git ]; then
  find .git -name '*.lock' -type f -exec rm -f {} +
  mkdir -p .git/refs .git/hooks .git/info .git/objects/info
  grep -qsxF "$mirror/objects" .git/objects/info/alternates ||
    printf '\\n%s/objects\\n' "$mirror" >>.git/objects/info/alternates
  git config --file .git/config --list >/dev/null 2>&1 || rm -rf .git/config
  git config --file .git/config --replace-all core.bare false
  git config --file .git/config --unset-all core.worktree || true
  git rev-parse --git-dir >/dev/null 2>&1 ||
    { rm -rf .git/HEAD; printf 'ref: refs/heads/%s\\n' "$branch" >.git/HEAD; }
  [ -f .git/index ] && git ls-files -- none >/dev/null 2>&1 ||
    { rm -rf .git/index; git read-tree HEAD 2>/dev/null || true; }
  git config --replace-all remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'
  git config --replace-all --fixed-value include.path "$config/origin" "$config/origin"
else
  rm -rf .git .yardmaster-clone
  mkdir .yardmaster-clone
  (cd .yardmaster-clone; ${CLONE})
  mv .yardmaster-clone/.git .git
  rmdir .yardmaster-clone
  git update-ref "refs/heads/$branch" "$commit"
  git symbolic-ref HEAD "refs/heads/$branch"
  git read-tree "$commit"
fi
${SET_ORIGIN}`;

/** Commits that an agent has made on the local base branch get a branch of their own. */
const FETCH = `
was=$(git rev-parse -q --verify "refs/heads/$base_branch" || true)
if [ -n "$was" ] && [ -n "$(git rev-list -1 "$was" --not --remotes=origin --alternate-refs)" ]; then
  git update-ref "refs/heads/earlier-$was" "$was"
fi
git fetch --quiet --force --tags --prune --prune-tags --no-recurse-submodules origin
git update-ref "refs/heads/$base_branch" "$base"
`;

/** A submodule is cloned from its mirror and then gets its real URL back, as the checkout does. */
const UPDATE_SUBMODULE = `
cd "$above"
git submodule --quiet init -- "$path"
git submodule --quiet sync -- "$path"
[ -n "$mirror" ] || exec git submodule --quiet update --recursive -- "$path"
update() {
  git -c protocol.file.allow=always --config-env="url.$mirror_url.insteadOf=url" \\
    --config-env="submodule.$name.url=mirror_url" \\
    submodule --quiet update --checkout --no-recommend-shallow --reference "$mirror" "$@" -- "$path"
}
# No agent's work is in there, so whatever is in the way of a new pin is set-up's.
update 2>/dev/null || update --force
cd "$path"
git config remote.origin.url "$url"
git config remote.origin.pushurl ${NO_PUSH}
git config "url.$mirror_url.insteadOf" "$url"
git config protocol.file.allow always
git fetch --quiet --force --tags origin
# \`git submodule update --remote\` follows this ref.
default=$(git config --file "$mirror/config" yardmaster.defaultBranch) || exit 0
git symbolic-ref refs/remotes/origin/HEAD "refs/remotes/origin/$default"
`;

export interface BranchAndCommit {
  branch: string;
  commit: string;
}

/** Makes an empty folder a clone at a commit. */
export async function clone(checkout: Checkout, heads: Heads, at: BranchAndCommit): Promise<void> {
  mkdirSync(checkout.path, { recursive: true });
  writeGitConfig(checkout);
  await fetchLfs(checkout.origin.mirror, [at.commit, heads.base], heads.base);
  const script = `${CLONE}${SET_ORIGIN}git checkout --quiet --force -B "$branch" "$commit"`;
  const cloning = checkout.run(script, { env: variablesOf(checkout, heads, at) });
  // Git must have left the checkout before a failure hands it to the next job.
  await Promise.all([cloning, writeExcludes(checkout)]).finally(() => cloning);
}

/** Repairs the git folder, or makes a new one at `fallback` if it is gone. No job may be running. */
export async function repair(
  checkout: Checkout,
  heads: Heads,
  fallback: BranchAndCommit,
): Promise<void> {
  writeGitConfig(checkout);
  await checkout.run(REPAIR, { env: variablesOf(checkout, heads, fallback) });
}

/** Brings origin's branches, the tags and the local base branch up to date. */
export async function fetchOrigin(checkout: Checkout, { base, baseBranch }: Heads): Promise<void> {
  await checkout.run(FETCH, { env: { base, base_branch: baseBranch } });
}

/** Fills the files that git left as pointers, because the runner had not yet fetched their content. */
export async function fillLfsPointers(checkout: Checkout, git: Git, commit: string) {
  if (await usesLfs(git, commit)) await checkout.run('git lfs checkout || true');
}

interface SubmoduleOptions {
  /** A repository outside the sandbox that has the commit. */
  git: Git;
  commit: string;
  /** Fetch a submodule even if its pinned commit is there, since an agent may want to move the pin. */
  refresh?: boolean;
  /** Submodules with an agent's unfinished work, which stay as they are. */
  busy?: (folder: string) => boolean;
}

/**
 * Returns a sentence for each submodule that stays empty. An empty one fails no job, since a
 * project may have a submodule that it does not need and that nobody can reach.
 */
export async function checkOutSubmodules(
  checkout: Checkout,
  { base }: Heads,
  { git, commit, refresh = false, busy }: SubmoduleOptions,
): Promise<string[]> {
  const problems: string[] = [];
  for (const module of await new Submodules(checkout.origin, base).fetchAll(git, commit, refresh)) {
    const folder = posix.join(module.above, module.path);
    if (busy?.(folder)) continue;
    const cause = await update(checkout, module);
    if (cause) problems.push(`The submodule ${folder} could not be checked out (${cause}).`);
  }
  return problems;
}

async function update(checkout: Checkout, { mirror, problem, ...module }: FetchedSubmodule) {
  const mirrorUrl = mirror ? pathToFileURL(mirror.path).href : '';
  const env = { ...module, mirror: mirror?.path ?? '', mirror_url: mirrorUrl };
  try {
    await checkout.run(UPDATE_SUBMODULE, { env });
    return undefined;
  } catch (error) {
    if (!(error instanceof CheckoutError)) throw error;
    const untrusted = `${error.detail}; the runner lends its access only to submodules that the base branch names`;
    return problem ?? (mirror ? error.detail : untrusted);
  }
}

function variablesOf({ origin, configPath }: Checkout, { baseBranch }: Heads, at: BranchAndCommit) {
  const { mirror, repository } = origin;
  const places = { mirror: mirror.path, url: repository.url, config: configPath };
  const include = { quoted_config: quoted(`${configPath}/origin`) };
  return { ...places, ...include, branch: at.branch, commit: at.commit, base_branch: baseBranch };
}
