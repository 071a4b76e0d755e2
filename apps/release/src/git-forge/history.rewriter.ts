import type { Git } from '#git';
import type { MergeRequest } from '../forges/forge.js';
import { mergeFrom } from './history.js';

const TRAILER = 'Merged-head';

/** One commit on the base, with the head's tree. */
export function squashed(git: Git, { head, base, title }: MergeRequest): Promise<string> {
  const input = `${title}\n\n${TRAILER}: ${head}\n`;
  return git.run(['commit-tree', `${head}^{tree}`, '-p', base.commit], { input });
}

/**
 * The head's own commits, made again on the base with their authors and messages. The last has the
 * head's tree. Work that cannot be replayed to that very tree, as after a conflict that was settled
 * in a merge, is squashed.
 */
export async function rebased(git: Git, request: MergeRequest): Promise<string> {
  const { head, base } = request;
  const order = ['--reverse', '--topo-order', '--no-merges'];
  const listed = await git.run(['rev-list', ...order, `${base.commit}..${head}`]);
  const commits = listed.split('\n').filter(Boolean);
  let tip: string | undefined = base.commit;
  for (const commit of commits) {
    const trailer = commit === commits.at(-1) ? `\n${TRAILER}: ${head}\n` : '';
    tip &&= await replayed(git, commit, tip, trailer);
  }
  const same = tip && tip !== base.commit && (await git.test(['diff', '--quiet', tip, head]));
  return tip && same ? tip : squashed(git, request);
}

/**
 * The commit of the base's own line that a squash or rebase made of `head`. It is known by its
 * trailer and its tree together, so a crash after the push loses nothing.
 */
export async function rewriteOf(git: Git, head: string, base: string): Promise<string | undefined> {
  const search = ['--first-parent', '-1', `--grep=^${TRAILER}: ${head}$`];
  const commit = await git.run(['rev-list', ...search, `${head}..${base}`]);
  return commit && (await git.test(['diff', '--quiet', commit, head])) ? commit : undefined;
}

/** Unset if it conflicts. */
async function replayed(git: Git, commit: string, onto: string, trailer: string) {
  const parent = await git.resolve(`${commit}^`);
  if (!parent) return undefined;
  const { tree, conflicts } = await mergeFrom(git, parent, onto, commit);
  if (conflicts.length > 0) return undefined;
  // The base has this change already, as it has those of a card that this one was stacked on.
  if (!trailer && (await git.test(['diff', '--quiet', onto, tree]))) return onto;
  const [author, ...lines] = (
    await git.run(['log', '-1', '--date=raw', '--format=author %an <%ae> %ad%n%B', commit])
  ).split('\n');
  const committer = await git.run(['var', 'GIT_COMMITTER_IDENT']);
  const message = `${lines.join('\n').trimEnd()}\n${trailer}`;
  const input = `tree ${tree}\nparent ${onto}\n${author}\ncommitter ${committer}\n\n${message}`;
  return git.run(['hash-object', '-t', 'commit', '-w', '--stdin'], { input });
}
