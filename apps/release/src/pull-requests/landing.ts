import { contains, type Git } from '#git';
import type { ForgePull } from '../forges/forge.js';
import { mergedAt, type PullRequestRow } from './pull-request.entity.js';
import { mergedIntoStack } from './stack.js';
import type { Work } from './work.js';

interface Sighting {
  /** The pull request as the branches show it. */
  seen: PullRequestRow;
  remote?: ForgePull;
  /** Its branch's commit, unless that is gone. */
  tip?: string;
}

/** Adds the merges that the base's history cannot show: a forge's squash, or one through a stack. */
export async function withLanding(git: Git, work: Work, sighting: Sighting) {
  const { seen, remote, tip } = sighting;
  const { pull: before, below, trunk } = work;
  const merged = remote?.state === 'merged' ? remote : undefined;
  if (merged?.base === trunk && merged.mergedCommit) {
    return { ...asItMerged(before, merged, sighting), ...mergedAt(merged.mergedCommit) };
  }
  if (!below) return seen;

  const intoStack = merged && (tip ?? merged.head) === merged.head ? merged : undefined;
  if (!below.mergedCommit) {
    if (!intoStack) return seen;
    return { ...seen, forgePull: intoStack, obstacle: mergedIntoStack(intoStack.base) };
  }
  const carried = await carries(git, below.head, intoStack?.mergedCommit ?? seen.head);
  if (!carried) return seen;
  const { baseBranch, mergedCommit } = below;
  return { ...seen, baseBranch, mergeBase: before.mergeBase, ...mergedAt(mergedCommit) };
}

/** What was pushed to the branch after the merge is no part of it. */
function asItMerged(before: PullRequestRow, forgePull: ForgePull, { seen, tip }: Sighting) {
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
