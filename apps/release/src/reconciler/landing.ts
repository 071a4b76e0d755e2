import { contains, type Git } from '#git';
import type { ForgePull } from '../forges/forge.js';
import type { CardWork } from '../pull-requests/card-work.js';
import { mergedAt, type PullRequestEntity } from '../pull-requests/pull-request.entity.js';
import { mergedIntoStack } from '../pull-requests/stack.js';

interface Observation {
  /** The pull request as the branches show it. */
  seen: PullRequestEntity;
  remote?: ForgePull;
  /** Its branch's commit, unless that is gone. */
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

/** What was pushed to the branch after the merge is no part of it. */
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
