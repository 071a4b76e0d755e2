import {
  DEFAULT_COMMITTER,
  type Git,
  mergeFrom,
  mergeTrees,
  presentCommits,
  writeCommit,
} from '#git';
import type { CardWork } from './card-work.js';
import type { PullRequestEntity } from './pull-request.entity.js';

// A fork point is a commit that a card's base branch has had at some time. The history up to a fork
// point is never the card's own change, whether or not the base still has it.

export interface LostHistory {
  /** The known fork points that the base no longer has. */
  lost: string[];
  /** Where the head's own change begins, if the head has commits that the base has lost. */
  starts: string[];
}

/** `bases` are the tips of the pull request's target branch and of the card's base branch. */
export async function lostHistoryOf(
  git: Git,
  work: CardWork,
  bases: string[],
): Promise<LostHistory> {
  const { change, pull, below, earlier } = work;
  // A head that was squashed does not count as lost while the base still has the squash.
  const merged = [below ?? [], earlier].flat().filter(({ state }) => state === 'merged');
  const landings = merged.flatMap(({ mergedCommit }) => mergedCommit ?? []);
  const undone = await notContainedIn(git, landings, bases);
  const headsOf = (each: PullRequestEntity) =>
    [each.head, (each === below && pull.fork) || []].flat();
  const landed = merged.filter(({ mergedCommit }) => !undone.includes(mergedCommit ?? ''));
  const containers = [...bases, ...(await presentCommits(git, landed.flatMap(headsOf)))];

  const known = [
    ...[change, pull, ...earlier].flatMap(({ forkPoints }) => forkPoints),
    ...merged.filter((each) => !landed.includes(each)).flatMap(headsOf),
  ];
  const lost = await notContainedIn(git, known, containers);
  if (lost.length === 0) return { lost, starts: [] };
  const starts = await newestShared(git, pull.head, [...lost, ...containers]);
  return { lost, starts: (await notContainedIn(git, starts, containers)).length > 0 ? starts : [] };
}

/** Returns the commits that no container contains, including those that the mirror lacks. */
export async function notContainedIn(
  git: Git,
  commits: string[],
  containers: string[],
): Promise<string[]> {
  const doubtful = [...new Set(commits)].filter((commit) => !containers.includes(commit));
  const present = await presentCommits(git, doubtful);
  if (present.length === 0) return doubtful;
  const input = [...present, ...containers.map((container) => `^${container}`)].join('\n');
  const beyond = await git.run(['rev-list', '--stdin'], { input });
  return doubtful.filter((commit) => !present.includes(commit) || beyond.includes(commit));
}

/** The commit from which a pull request's diff runs. */
export async function diffStartOf(git: Git, { starts }: PullRequestEntity, mergeBase: string) {
  return (await mergeStarts(git, starts)) ?? mergeBase;
}

/**
 * Applies the card's own change at an earlier commit to `base`. Where the two conflict, the tree
 * has git's markers, so that a diff from it shows how the conflict was resolved.
 */
export async function broughtUpToDate(git: Git, commit: string, base: string, points: string[]) {
  const start = await mergeStarts(git, await newestShared(git, commit, [base, ...points]));
  if (start === base) return commit;
  return (await (start ? mergeFrom(git, start, base, commit) : mergeTrees(git, base, commit))).tree;
}

/**
 * Merges several start commits into one; a head has several after it merged a rewritten base. The
 * result is deterministic, and is never pushed.
 */
export async function mergeStarts(git: Git, [first, ...others]: string[]) {
  if (!first) return undefined;
  let commit = first;
  for (const other of others) {
    const { tree } = await mergeTrees(git, commit, other);
    const merge = { tree, parents: [commit, other], message: 'Start', date: '1 +0000' };
    commit = await writeCommit(git, DEFAULT_COMMITTER, merge);
  }
  return commit;
}

/** The newest commits that a head shares with any of the others. None contains another. */
async function newestShared(git: Git, head: string, others: string[]): Promise<string[]> {
  const present = await presentCommits(git, others);
  return (await git.runUnlessNo(['merge-base', '--all', head, ...present]))?.split('\n') ?? [];
}
