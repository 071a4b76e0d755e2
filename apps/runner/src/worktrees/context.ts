import { mergeBase, presentCommits, withTrailers, writeCommit } from '#git';
import type { Checkout } from '../checkouts/checkout.js';
import type { Heads } from '../repositories/origin.js';
import type { WorktreeMetadata } from './metadata.js';
import type { Staging } from './staging.js';

/** One card's worktree, and the repository as the last fetch showed it. */
export interface WorktreeContext {
  card: string;
  checkout: Checkout;
  staging: Staging;
  metadata: WorktreeMetadata;
  heads: Heads;
}

/** A message for a commit that the runner writes. Its subject follows the project's template. */
export function messageFor({ card, metadata }: WorktreeContext, body = ''): string {
  const { subject = card, trailers = [] } = metadata.read();
  return withTrailers(`${subject}\n\n${body}`.trim(), trailers);
}

export function commitAs(context: WorktreeContext, tree: string, parents: string[], body: string) {
  const { staging, checkout } = context;
  const message = messageFor(context, body);
  return writeCommit(staging.git, checkout.origin.committer, { tree, parents, message });
}

/** The commits that the base branch has pointed to. A rewrite may have taken any of them off it. */
export async function formerBases({ checkout, staging, metadata, heads }: WorktreeContext) {
  return [
    ...(await presentCommits(staging.git, metadata.read().forkPoints ?? [])),
    ...(await checkout.origin.mirror.formerTips(heads.baseBranch)),
  ];
}

/**
 * The newest commit that a head shares with the base branch. If the base has been rewritten, that
 * may be one which it no longer has.
 */
export async function forkPointOf(context: WorktreeContext, head: string) {
  const { staging, heads } = context;
  const { git } = staging;
  if (head === heads.base) return { commit: head, removed: false };
  const former = (await formerBases(context)).filter((tip) => tip !== heads.base);
  const input = [...former, `^${heads.base}`].join('\n');
  const listed = former.length > 0 ? await git.run(['rev-list', '--stdin'], { input }) : '';
  const gone = new Set(listed.split('\n'));
  const goneTips = former.filter((tip) => gone.has(tip));
  const old = goneTips.length > 0 ? await mergeBase(git, head, ...goneTips) : undefined;
  if (old && gone.has(old)) return { commit: old, removed: true };
  return { commit: await mergeBase(git, head, heads.base), removed: false };
}
