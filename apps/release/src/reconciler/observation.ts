import { contains, type Git, mergeBase } from '#git';
import type { ForgePull } from '../forges/forge.js';
import { rewriteOf } from '../forges/git/squash-and-rebase.js';
import { missingBase } from '../git/failures.js';
import { isCleanUpdate, landingOf, mergeSides } from '../git/history.js';
import type { CardWork } from '../pull-requests/card-work.js';
import { lostHistoryOf } from '../pull-requests/fork-points.js';
import { mergedAt, type PullRequestEntity } from '../pull-requests/pull-request.entity.js';
import { forkOf, mergedIntoStack } from '../pull-requests/stack.js';
import { rebaseNotice } from './rebase.js';

const MOST_CONFLICTS = 100;

const NOTHING_KNOWN_OF_HEAD: Partial<PullRequestEntity> = {
  conflicts: [],
  mergeProblem: null,
  notice: null,
  forgeChecks: [],
  readyTime: null,
  readTime: null,
  askedTime: null,
};

/** The tips of the pull request's target branch and of its card's base branch. */
type Bases = [target: string, trunk: string];

/**
 * Computes a pull request's new state from the branches' tips. The tips were read after the change,
 * so they include every push that it reports. The whole state is returned at once, so that a
 * failure cannot leave a new head beside the facts of an old one.
 */
export async function observe(
  git: Git,
  work: CardWork,
  tips: Map<string, string>,
): Promise<PullRequestEntity> {
  const { change, pull: before } = work;
  const { branch, baseBranch } = before;
  const [base, trunk] = [tips.get(baseBranch), tips.get(work.trunk)];
  if (!trunk) {
    const setter = change.baseBranch ? `card edit ${change.card}` : `project set ${change.project}`;
    return { ...before, blockingProblem: missingBase(work.trunk, setter) };
  }
  if (!base) {
    const blockingProblem = `The repository no longer has the branch ${baseBranch}, on which the card is stacked; push it again.`;
    return { ...before, blockingProblem };
  }
  const bases: Bases = [base, trunk];

  const seenCommit = change.commit ?? '';
  const tip = tips.get(branch);
  const head =
    tip ?? (change.commit && seenCommit !== before.seenCommit ? seenCommit : before.head);
  const state = change.ready ? 'open' : 'draft';
  const pull: PullRequestEntity = { ...before, head, state, seenCommit, blockingProblem: null };
  if (head !== before.head) {
    Object.assign(pull, NOTHING_KNOWN_OF_HEAD);
    const updated = tip && (await isCleanUpdate(git, head, { ...before, base }));
    if (!updated) Object.assign(pull, { judgedCommit: head, remadeFrom: null });
    const foreign = tip && !updated && head !== change.commit;
    if (foreign) pull.notice = await noticeOfRewrite(git, work, head, bases);
  }
  if (state === 'draft' || change.mergeCommit === pull.judgedCommit) pull.notice = null;

  if (!tip) {
    pull.blockingProblem = `The branch ${branch} was deleted before it merged; push ${head} to it again, or give feedback to go on under a new one.`;
    if (!(await git.resolve(head))) return pull;
  }
  const same = head === before.head && base === before.baseCommit && state === before.state;
  const allKnown = change.forkPoints.every((point) => before.forkPoints.includes(point));
  if (same && allKnown && !before.blockingProblem) return pull;
  return { ...pull, baseCommit: base, ...(await compare(git, { ...work, pull }, bases)) };
}

/** Returns the fields of the merge, if `base` shows that the head has merged. */
export async function landingIn(git: Git, { pull, trunk }: CardWork, base: string) {
  const common = await mergeBase(git, base, pull.head);
  const facts = common && (await landing(git, { pull, trunk }, base, common));
  return facts && facts.state === 'merged' ? { ...facts, baseCommit: base } : undefined;
}

/** Explains a `head` that no round of the card pushed. `work` still has the previous head. */
async function noticeOfRewrite(git: Git, work: CardWork, head: string, bases: Bases) {
  const { branch, head: earlier } = work.pull;
  if (await git.resolve(earlier)) {
    if (await contains(git, head, earlier)) return null;
    if ((await lostHistoryOf(git, work, bases)).starts.length > 0) return rebaseNotice(work.pull);
  }
  return `Somebody force-pushed ${branch}, which no longer has ${earlier.slice(0, 7)}; the new head is checked and judged afresh.`;
}

async function compare(
  git: Git,
  work: CardWork,
  bases: Bases,
): Promise<Partial<PullRequestEntity>> {
  const { change, pull } = work;
  const { head, branch, baseBranch } = pull;
  const [base] = bases;
  const common = await mergeBase(git, base, head);
  const landed = common && (await landing(git, work, base, common));
  if (landed) return { starts: [], ...landed };

  const { lost, starts } = await lostHistoryOf(git, work, bases);
  const fork = await forkOf(git, work, base);
  // Lost commits stay in the list, since anybody may merge them into the branch again.
  const points = [base, common ?? [], fork ?? [], lost, change.forkPoints].flat();
  const history = { starts, fork, forkPoints: [...new Set(points)] };
  if (starts[0]) return { ...history, mergeBase: starts[0], conflicts: [] };
  if (!common) {
    const blockingProblem = `${branch} has no commit in common with ${baseBranch}; rebase it onto it.`;
    return { starts, blockingProblem };
  }

  const start = { ...history, mergeBase: fork ?? common };
  // A draft keeps its head's conflicts, since the fix round that made it a draft needs them.
  if (pull.state === 'draft') return start;
  const conflicts = common === base ? [] : (await mergeSides(git, { base, head, fork })).conflicts;
  return { ...start, conflicts: conflicts.slice(0, MOST_CONFLICTS) };
}

/** Returns nothing while the base has neither the head nor a squash or rebase of it. */
async function landing(
  git: Git,
  { pull, trunk }: Pick<CardWork, 'pull' | 'trunk'>,
  base: string,
  common: string,
): Promise<Partial<PullRequestEntity> | undefined> {
  const { head, baseBranch } = pull;
  if (common === head) {
    return baseBranch === trunk
      ? reached(git, pull, base)
      : { blockingProblem: mergedIntoStack(baseBranch) };
  }
  const rewrite = pull.askedTime && (await rewriteOf(git, head, base));
  return rewrite ? { mergeBase: common, ...mergedAt(rewrite) } : undefined;
}

/** Handles a head that the base contains: either it has merged, or its branch was reset. */
async function reached(
  git: Git,
  { head, branch, baseBranch, baseCommit }: PullRequestEntity,
  base: string,
): Promise<Partial<PullRequestEntity>> {
  const earlierBase = baseCommit && (await git.resolve(baseCommit));
  if (earlierBase && (await contains(git, earlierBase, head))) {
    const blockingProblem = `${branch} was reset, and has nothing that ${baseBranch} lacks; push the work to it again.`;
    return { mergeBase: head, blockingProblem };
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

interface Observation {
  /** The pull request as the branches show it. */
  seen: PullRequestEntity;
  remote?: ForgePull;
  /** The tip of its branch, unless the branch is deleted. */
  tip?: string;
}

/** Adds the merges that the base's history cannot show: a forge's squash, or one through a stack. */
export async function withLanding(git: Git, work: CardWork, observation: Observation) {
  const { seen, remote, tip } = observation;
  const { pull: before, below, trunk } = work;
  const merged = remote?.state === 'merged' ? remote : undefined;
  if (merged?.base === trunk && merged.mergedCommit) {
    return { ...asItMerged(before, merged, observation), ...mergedAt(merged.mergedCommit) };
  }
  if (!below) return seen;

  const intoStack = merged && (tip ?? merged.head) === merged.head ? merged : undefined;
  if (!below.mergedCommit) {
    if (!intoStack) return seen;
    return { ...seen, forgePull: intoStack, blockingProblem: mergedIntoStack(intoStack.base) };
  }
  const carried = await carries(git, below.head, intoStack?.mergedCommit ?? seen.head);
  if (!carried) return seen;
  const { baseBranch, mergedCommit } = below;
  return { ...seen, baseBranch, mergeBase: before.mergeBase, ...mergedAt(mergedCommit) };
}

/** Leaves out whatever was pushed to the branch after the merge. */
function asItMerged(before: PullRequestEntity, forgePull: ForgePull, { seen, tip }: Observation) {
  const { head } = forgePull;
  if (head === seen.head) return { ...seen, forgePull };
  const pull = { ...before, forgePull, seenCommit: (tip ? before : seen).seenCommit };
  if (head === before.head) return pull;
  return { ...pull, head, judgedCommit: head, forgeChecks: [], readTime: null };
}

async function carries(git: Git, carrier: string, commit: string): Promise<boolean> {
  const present = (await git.resolve(carrier)) && (await git.resolve(commit));
  return !!present && contains(git, carrier, commit);
}
