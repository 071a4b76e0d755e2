import type { Git } from '#git';
import type { PullRequestRow } from '../pull-requests/pull-request.entity.js';
import type { Work } from '../pull-requests/work.js';
import { contains, isCleanUpdate, landingOf, mergeBase, mergeTrees } from './history.js';

const MOST_CONFLICTS = 100;

/**
 * What a pull request has become, given the branches' commits. These were read after the change
 * was, so they include whatever it says was pushed. Everything is returned at once, so that a
 * failure on the way cannot leave a new head beside the facts of an old one.
 */
export async function observe(
  git: Git,
  { change, pull: before }: Work,
  tips: Map<string, string>,
): Promise<PullRequestRow> {
  const { branch, baseBranch } = before;
  const base = tips.get(baseBranch);
  if (!base) {
    const obstacle = `The repository no longer has the branch ${baseBranch}; push it again.`;
    return { ...before, obstacle };
  }

  const seenCommit = change.commit ?? '';
  const tip = tips.get(branch);
  const head =
    tip ?? (change.commit && seenCommit !== before.seenCommit ? seenCommit : before.head);
  const state = change.ready ? 'open' : 'draft';
  const pull: PullRequestRow = { ...before, head, state, seenCommit, obstacle: null };
  if (head !== before.head) {
    const updated = tip && (await isCleanUpdate(git, head, before.head, base));
    if (!updated) pull.judgedCommit = head;
    pull.conflicts = [];
    pull.refusal = null;
  }

  if (!tip) {
    pull.obstacle = `The branch ${branch} was deleted before it merged; push ${head} to it again, or give feedback to go on under a new one.`;
    if (!(await git.resolve(head))) return pull;
  }
  const same = head === before.head && base === before.baseCommit && state === before.state;
  if (same && !before.obstacle) return pull;
  return { ...pull, baseCommit: base, ...(await compare(git, pull, base)) };
}

async function compare(
  git: Git,
  pull: PullRequestRow,
  base: string,
): Promise<Partial<PullRequestRow>> {
  const { head, branch, baseBranch } = pull;
  const common = await mergeBase(git, base, head);
  if (!common) {
    return { obstacle: `${branch} has no commit in common with ${baseBranch}; rebase it onto it.` };
  }
  if (common === head) return reached(git, pull, base);
  // A draft keeps the conflicts of its head, since the fix round that made it a draft needs them.
  if (pull.state === 'draft') return { mergeBase: common };
  const conflicts = common === base ? [] : (await mergeTrees(git, base, head)).conflicts;
  return { mergeBase: common, conflicts: conflicts.slice(0, MOST_CONFLICTS) };
}

/** The base contains the head. */
async function reached(
  git: Git,
  { head, branch, baseBranch, baseCommit }: PullRequestRow,
  base: string,
): Promise<Partial<PullRequestRow>> {
  const earlierBase = baseCommit && (await git.resolve(baseCommit));
  if (earlierBase && (await contains(git, earlierBase, head))) {
    const obstacle = `${branch} was reset, and has nothing that ${baseBranch} lacks; push the work to it again.`;
    return { mergeBase: head, obstacle };
  }
  const mergedCommit = await landingOf(git, base, head);
  // The diff stays what it was against the base just before the merge.
  const justBefore =
    (mergedCommit === head && earlierBase) || (await git.resolve(`${mergedCommit}^`));
  return {
    state: 'merged',
    mergedCommit,
    mergeBase: (justBefore && (await mergeBase(git, justBefore, head))) || head,
    conflicts: [],
    obstacle: null,
    refusal: null,
    leadsTrain: false,
  };
}
