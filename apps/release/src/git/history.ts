import { contains, type Git, mergeBase, mergeFrom, mergeTrees, writeCommit } from '#git';
import type { Mirror } from './mirror.js';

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
 * Writes a clean update: a merge of the base into a head that does not conflict. The base is the
 * first parent, so the base's first-parent history steps from one checked commit to the next.
 */
export async function cleanUpdate({ git, committer }: Mirror, sides: Sides, message: string) {
  const { base, head } = sides;
  const { tree, conflicts } = await mergeSides(git, sides);
  if (conflicts.length > 0) throw new Error(`${head} conflicts with ${base}.`);
  return writeCommit(git, await committer(), { tree, parents: [base, head], message });
}

/**
 * Whether a commit is a clean update of `head`. This is computed from the commit's parents and
 * tree, so it works after a crash, and no message or author can fake it.
 */
export async function isCleanUpdate(git: Git, commit: string, { base, head, fork }: Sides) {
  const shape = await git.run(['rev-parse', `${commit}^{tree}`, `${commit}^@`]);
  const [tree, first = '', second, third] = shape.split('\n');
  if (second !== head || third || !(await contains(git, base, first))) return false;
  if (!(await mergeBase(git, first, head))) return false;
  const merged = await mergeSides(git, { base: first, head, fork });
  return merged.conflicts.length === 0 && merged.tree === tree;
}

/** Returns the commit in the base's first-parent history that brought in `head`. */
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

/** Returns the newest of these commits that the branch contains, or else the branch's tip. */
export async function lastLanded(git: Git, tip: string, commits: string[]): Promise<string> {
  let last: string | undefined;
  for (const commit of commits) {
    // Somebody may have rewritten the branch.
    if (!(await git.resolve(commit)) || !(await contains(git, tip, commit))) continue;
    if (!last || (await contains(git, commit, last))) last = commit;
  }
  return last ?? tip;
}
