import { type Git, GitError } from './git.js';

/** The newest commit that `one` shares with any of the others. Unset if there is none. */
export async function mergeBase(git: Git, one: string, ...others: string[]) {
  return others.includes(one) ? one : git.runUnlessNo(['merge-base', one, ...others]);
}

export async function contains(git: Git, descendant: string, ancestor: string): Promise<boolean> {
  return descendant === ancestor || git.test(['merge-base', '--is-ancestor', ancestor, descendant]);
}

/** Those of the commits that the repository has. */
export async function presentCommits(git: Git, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const listed = await git.run(['cat-file', '--batch-check'], { input: commits.join('\n') });
  return [...listed.matchAll(/^(\w+) commit /gm)].map(([, commit = '']) => commit);
}

/** Merges without a checkout. The tree is of use only if there are no conflicts. */
export async function mergeTrees(git: Git, base: string, head: string) {
  const options = ['--write-tree', '--allow-unrelated-histories', '--name-only', '--no-messages'];
  const { output, clean } = await git.run(['merge-tree', ...options, '-z', base, head]).then(
    (output) => ({ output, clean: true }),
    (error: unknown) => {
      if (!(error instanceof GitError && error.exitCode === 1 && error.stdout)) throw error;
      return { output: error.stdout, clean: false };
    },
  );
  const [tree = '', ...files] = output.split('\0').filter(Boolean);
  // A conflict over a renamed folder belongs to no single file.
  return { tree, conflicts: clean || files.length > 0 ? files : ['.'] };
}

/**
 * Applies to `onto` what changed between `from` and `to`, as a cherry-pick or a revert does. Git
 * 2.38 cannot be told the merge base, so both sides are first made children of it.
 */
export async function mergeFrom(git: Git, from: string, onto: string, to: string) {
  const child = (commit: string) => git.run(['commit-tree', `${commit}^{tree}`, '-p', from]);
  return mergeTrees(git, await child(onto), await child(to));
}
