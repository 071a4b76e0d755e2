import { type Git, GitError } from '#git';

/** Unset if the two have no commit in common. */
export async function mergeBase(git: Git, one: string, other: string): Promise<string | undefined> {
  if (one === other) return one;
  return git.run(['merge-base', one, other]).catch((error: unknown) => {
    if (error instanceof GitError && error.exitCode === 1) return undefined;
    throw error;
  });
}

export async function contains(git: Git, descendant: string, ancestor: string): Promise<boolean> {
  return descendant === ancestor || git.test(['merge-base', '--is-ancestor', ancestor, descendant]);
}

/** Merges without a checkout. The tree is of use only if there are no conflicts. */
export async function mergeTrees(git: Git, base: string, head: string) {
  const options = ['--write-tree', '--name-only', '--no-messages', '-z'];
  const { output, clean } = await git.run(['merge-tree', ...options, base, head]).then(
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

interface Sides {
  base: string;
  head: string;
  /** Set where the head's own change does not begin at the merge base. */
  fork: string | null;
}

export function mergeSides(git: Git, { base, head, fork }: Sides) {
  return fork ? mergeFrom(git, fork, base, head) : mergeTrees(git, base, head);
}

/**
 * A commit that brings a head which does not conflict up to date. The base is its first parent, so
 * that once it has merged, the base's own line steps from one checked commit to the next.
 */
export async function cleanUpdate(git: Git, sides: Sides, message: string) {
  const { base, head } = sides;
  const { tree, conflicts } = await mergeSides(git, sides);
  if (conflicts.length > 0) throw new Error(`${head} conflicts with ${base}.`);
  return git.run(['commit-tree', tree, '-p', base, '-p', head], { input: message });
}

/**
 * Whether a commit is a clean update of `head`. This is worked out from the commit itself, so it
 * holds though a crash came after its push, and no message or author can pass for it.
 */
export async function isCleanUpdate(git: Git, commit: string, { base, head, fork }: Sides) {
  const shape = await git.run(['rev-parse', `${commit}^{tree}`, `${commit}^@`]);
  const [tree, first = '', second, third] = shape.split('\n');
  if (second !== head || third || !(await contains(git, base, first))) return false;
  if (!(await mergeBase(git, first, head))) return false;
  const merged = await mergeSides(git, { base: first, head, fork });
  return merged.conflicts.length === 0 && merged.tree === tree;
}

/** The commit at which the base's own line took in a head that it contains. */
export async function landingOf(git: Git, base: string, head: string): Promise<string> {
  if (base === head) return head;
  const since = await git.run(['rev-list', '--ancestry-path', '--parents', `${head}..${base}`]);
  const firstParents = new Map(
    since.split('\n').map((line) => line.split(' ') as [string, string]),
  );
  let landing = base;
  for (;;) {
    const parent = firstParents.get(landing);
    if (!parent || (parent !== head && !firstParents.has(parent))) return landing;
    landing = parent;
  }
}

/**
 * Applies to `onto` what changed between `from` and `to`, as a cherry-pick or a revert does. Git
 * 2.38 cannot be told the merge base, so both sides are first made children of it.
 */
export async function mergeFrom(git: Git, from: string, onto: string, to: string) {
  const child = (commit: string) => git.run(['commit-tree', `${commit}^{tree}`, '-p', from]);
  return mergeTrees(git, await child(onto), await child(to));
}
