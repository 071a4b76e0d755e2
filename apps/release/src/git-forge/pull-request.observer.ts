import type { Git } from '#git';
import { mergedAt, type PullRequestRow } from '../pull-requests/pull-request.entity.js';
import { forkOf, mergedIntoStack } from '../pull-requests/stack.js';
import type { Work } from '../pull-requests/work.js';
import { contains, isCleanUpdate, landingOf, mergeBase, mergeSides } from './history.js';
import { rewriteOf } from './history.rewriter.js';

const MOST_CONFLICTS = 100;

const NOTHING_KNOWN_OF_HEAD: Partial<PullRequestRow> = {
  conflicts: [],
  refusal: null,
  notice: null,
  forgeChecks: [],
  readyTime: null,
  readTime: null,
  askedTime: null,
};

/**
 * What a pull request has become, given the branches' commits. These were read after the change
 * was, so they include whatever it says was pushed. Everything is returned at once, so that a
 * failure on the way cannot leave a new head beside the facts of an old one.
 */
export async function observe(
  git: Git,
  work: Work,
  tips: Map<string, string>,
  trunk: string,
): Promise<PullRequestRow> {
  const { change, pull: before } = work;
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
    Object.assign(pull, NOTHING_KNOWN_OF_HEAD);
    const updated = tip && (await isCleanUpdate(git, head, { ...before, base }));
    if (!updated) pull.judgedCommit = head;
    const foreign = tip && !updated && head !== change.commit;
    if (foreign && (await wasRewritten(git, before.head, head))) {
      pull.notice = `Somebody force-pushed ${branch}, which no longer has ${before.head.slice(0, 7)}; the new head is checked and judged afresh.`;
    }
  }
  if (state === 'draft' || change.mergeCommit === pull.judgedCommit) pull.notice = null;

  if (!tip) {
    pull.obstacle = `The branch ${branch} was deleted before it merged; push ${head} to it again, or give feedback to go on under a new one.`;
    if (!(await git.resolve(head))) return pull;
  }
  const same = head === before.head && base === before.baseCommit && state === before.state;
  if (same && !before.obstacle) return pull;
  return { ...pull, baseCommit: base, ...(await compare(git, { ...work, pull }, base, trunk)) };
}

async function wasRewritten(git: Git, earlier: string, head: string): Promise<boolean> {
  return !(await git.resolve(earlier)) || !(await contains(git, head, earlier));
}

async function compare(
  git: Git,
  work: Work,
  base: string,
  trunk: string,
): Promise<Partial<PullRequestRow>> {
  const { pull } = work;
  const { head, branch, baseBranch } = pull;
  const common = await mergeBase(git, base, head);
  if (!common) {
    return { obstacle: `${branch} has no commit in common with ${baseBranch}; rebase it onto it.` };
  }
  if (common === head) {
    return baseBranch === trunk
      ? reached(git, pull, base)
      : { obstacle: mergedIntoStack(baseBranch) };
  }
  const rewrite = pull.askedTime && (await rewriteOf(git, head, base));
  if (rewrite) return { mergeBase: common, ...mergedAt(rewrite) };

  const fork = await forkOf(git, work, base);
  const start = { fork, mergeBase: fork ?? common };
  // A draft keeps the conflicts of its head, since the fix round that made it a draft needs them.
  if (pull.state === 'draft') return start;
  const conflicts = common === base ? [] : (await mergeSides(git, { base, head, fork })).conflicts;
  return { ...start, conflicts: conflicts.slice(0, MOST_CONFLICTS) };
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
    ...mergedAt(mergedCommit),
    mergeBase: (justBefore && (await mergeBase(git, justBefore, head))) || head,
  };
}
