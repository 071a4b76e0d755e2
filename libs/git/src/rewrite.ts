import {
  type Commit,
  type Committer,
  DEFAULT_COMMITTER,
  formatIdentity,
  type Identity,
  readCommits,
  trailersOf,
  withTrailers,
  writeCommit,
} from './commits.js';
import type { Git } from './git.js';
import { mergeFrom } from './history.js';

/** Trailers that credit somebody, such as Co-authored-by and Signed-off-by. */
const CREDIT = /^[\w-]+-by: /i;

export interface Rewrite {
  /** The commits to replace, with parents before their children. */
  commits: Commit[];
  /** The tree of the result, or a commit that has that tree. */
  tree: string;
}

/** The trailers with which a squash of these commits credits their other authors and co-authors. */
export function creditsOf(commits: Commit[], committer: Identity): string[] {
  const own = [committer, DEFAULT_COMMITTER].map(({ email }) => email.toLowerCase());
  const credits = commits.flatMap(({ author, message }) => [
    ...(own.includes(author.email.toLowerCase())
      ? []
      : [`Co-authored-by: ${formatIdentity(author)}`]),
    ...trailersOf(message).filter((trailer) => CREDIT.test(trailer)),
  ]);
  return [...new Set(credits)];
}

/** Writes one commit in place of several. Its trailers credit their other authors and co-authors. */
export function squash(
  git: Git,
  committer: Committer,
  { commits, tree, parents, message }: Rewrite & Pick<Commit, 'parents' | 'message'>,
): Promise<string> {
  const credits = creditsOf(commits, committer);
  return writeCommit(git, committer, { tree, parents, message: withTrailers(message, credits) });
}

/**
 * Replays the commits on `onto`, with their authors and messages, as a rebase does. The last one
 * gets the `trailers`. Returns nothing if they conflict or do not lead to exactly `tree`, as
 * happens after a conflict was resolved in a merge.
 */
export async function replay(
  git: Git,
  committer: Committer,
  { commits, tree, onto, trailers = [] }: Rewrite & { onto: string; trailers?: string[] },
): Promise<string | undefined> {
  const picks = commits.filter(({ parents }) => parents.length < 2);
  let tip = onto;
  for (const pick of picks) {
    const [parent] = pick.parents;
    const picked = parent && (await mergeFrom(git, parent, tip, pick.id));
    if (!picked || picked.conflicts.length > 0) return undefined;
    const isLast = pick === picks.at(-1);
    // The new base may have this change already.
    if (!isLast && (await git.test(['diff', '--quiet', tip, picked.tree]))) continue;
    const message = withTrailers(pick.message, isLast ? trailers : []);
    tip = await writeCommit(git, committer, { ...pick, ...picked, parents: [tip], message });
  }
  return tip !== onto && (await git.test(['diff', '--quiet', tip, tree])) ? tip : undefined;
}

interface Rebase {
  head: string;
  /** Where the head's own change begins. The history up to this commit is left behind. */
  fork: string;
  onto: string;
  /** The message of the squash that is made if the commits cannot be replayed one by one. */
  message: string;
}

/** Moves a head's own change to another base, as `git rebase --onto` does. */
export async function rebaseOnto(
  git: Git,
  committer: Committer,
  { head, fork, onto, message }: Rebase,
): Promise<{ commit: string } | { conflicts: string[] }> {
  const commits = await readCommits(git, [head, `^${fork}`, `^${onto}`]);
  if (commits.length === 0) return { commit: onto };
  const { tree, conflicts } = await mergeFrom(git, fork, onto, head);
  if (conflicts.length > 0) return { conflicts };
  const commit =
    (await replay(git, committer, { commits, tree, onto })) ??
    (await squash(git, committer, { commits, tree, parents: [onto], message }));
  return { commit };
}
