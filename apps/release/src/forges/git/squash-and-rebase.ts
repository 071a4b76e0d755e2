import { type Git, readCommits, replay, squash, withTrailers, writeCommit } from '#git';
import type { Mirror } from '../../git/mirror.js';
import type { MergeRequest } from '../forge.js';

const TRAILER = 'Merged-head';

const trailersFor = ({ head, trailers }: MergeRequest) => [...trailers, `${TRAILER}: ${head}`];

/** Writes one commit on the base, with the head's tree. */
export async function squashed({ git, committer }: Mirror, request: MergeRequest) {
  const { head, base, title } = request;
  const message = withTrailers(title, trailersFor(request));
  return writeCommit(git, await committer(), { tree: head, parents: [base.commit], message });
}

/**
 * Replays the head's own commits on the base, with their authors and messages. The last commit has
 * the head's tree. Work that does not replay to exactly that tree is squashed instead, as happens
 * after a conflict was resolved in a merge.
 */
export async function rebased(mirror: Mirror, request: MergeRequest): Promise<string> {
  const { git } = mirror;
  const { head, base, title } = request;
  const committer = await mirror.committer();
  const rewrite = { commits: await readCommits(git, [head, `^${base.commit}`]), tree: head };
  const trailers = trailersFor(request);
  const message = withTrailers(title, trailers);
  return (
    (await replay(git, committer, { ...rewrite, onto: base.commit, trailers })) ??
    squash(git, committer, { ...rewrite, parents: [base.commit], message })
  );
}

/**
 * Finds the squash or rebase of `head` in the base's first-parent history. The trailer and the tree
 * together identify it, so a crash after the push loses nothing.
 */
export async function rewriteOf(git: Git, head: string, base: string): Promise<string | undefined> {
  const search = ['--first-parent', '-1', `--grep=^${TRAILER}: ${head}$`];
  const commit = await git.run(['rev-list', ...search, `${head}..${base}`]);
  return commit && (await git.test(['diff', '--quiet', commit, head])) ? commit : undefined;
}
