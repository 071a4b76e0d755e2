import { CheckoutError } from '../../checkouts/checkout.js';
import {
  isNetworkUrl,
  readSubmodules,
  resolveUrl,
  type Submodule,
} from '../../repositories/gitmodules.js';
import { Submodules } from '../../repositories/submodules.js';
import type { Guard, Push } from './guard.js';

/** This falls back to all refs, because not every server gives out a commit by its id. */
const FETCH_ANONYMOUSLY = `
temp=$(mktemp -d)
trap 'rm -rf "$temp"' EXIT
cd "$temp"
git init --quiet --bare
git fetch --quiet --depth=1 -- "$url" "$pin" ||
  git fetch --quiet -- "$url" '+refs/heads/*:refs/heads/*' '+refs/tags/*:refs/tags/*'
git cat-file -e "$pin^{commit}"
`;

/** A submodule that the work adds or moves must be pinned to a commit that a fresh clone can get. */
export const submodulePins: Guard = async (push) => {
  const { staging, heads, commit, remote } = push;
  const modules = await readSubmodules(staging.git, commit);
  if (modules.length === 0) return undefined;
  const fork = await staging.git.run(['merge-base', commit, heads.base]);
  const earlier: Submodule[] = [];
  for (const each of [fork, heads.base, ...(remote ? [remote] : [])]) {
    earlier.push(...(await readSubmodules(staging.git, each)));
  }
  for (const module of modules) {
    const isOld = earlier.some(({ url, commit }) => url === module.url && commit === module.commit);
    if (isOld || (await canBeFetched(push, module))) continue;
    return {
      problem: `The submodule ${module.path} is pinned to ${module.commit.slice(0, 12)}, which cannot be fetched from ${module.url}, and Yardmaster pushes to no submodule`,
      fix: "pin a commit that the submodule's own repository has, once somebody has pushed the work there",
      needsPerson: true,
    };
  }
  return undefined;
};

async function canBeFetched({ checkout, heads }: Push, module: Submodule): Promise<boolean> {
  const { origin } = checkout;
  const known = await new Submodules(origin, heads.base).hasPin(module);
  if (known !== undefined) return known;
  // After a merge the runner would fetch this URL with its own access, so the URL must need none.
  const url = resolveUrl(module.url, origin.repository.url);
  if (!isNetworkUrl(url)) return false;
  return checkout.run(FETCH_ANONYMOUSLY, { env: { url, pin: module.commit } }).then(
    () => true,
    (error: unknown) => {
      if (error instanceof CheckoutError) return false;
      throw error;
    },
  );
}
