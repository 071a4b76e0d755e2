import { readCommits, squash } from '#git';
import { inSpan } from '#telemetry';
import { HeldBack, type Objection } from '../repositories/held-back.js';
import { forkPointOf, messageFor, type WorktreeContext } from './context.js';
import { conflictMarkers } from './guards/conflict-markers.js';
import type { Guard, Push } from './guards/guard.js';
import { removedCommits } from './guards/removed-commits.js';
import { secrets } from './guards/secrets.js';
import { submodulePins } from './guards/submodule-pins.js';
import { uploadLfsObjects } from './lfs-upload.js';
import { remoteHeadOf } from './reconcile.js';

/** These guards apply to saved refs as well as to the card's branch. */
const FOR_ANY_REF: Guard[] = [secrets, removedCommits];
const FOR_THE_BRANCH: Guard[] = [...FOR_ANY_REF, conflictMarkers, submodulePins];

/** This is enough for a card that stays open for long. */
const MOST_FORK_POINTS = 20;

/** Why a commit would not be pushed to the card's branch. */
export async function objectionsTo(context: WorktreeContext, commit: string): Promise<Objection[]> {
  const push = await describe(context, commit);
  const objections = await Promise.all(FOR_THE_BRANCH.map((guard) => guard(push)));
  return objections.filter((objection) => objection !== undefined);
}

/** Pushes a commit that adds to the card's branch. Fencing: `confirmLease` is awaited last. */
export async function pushToBranch(
  context: WorktreeContext,
  commit: string,
  confirmLease: () => Promise<void>,
): Promise<void> {
  await recordForkPoint(context, commit);
  if (!remoteHeadOf(context)) context.metadata.update({ founding: commit });
  const ref = `refs/heads/${context.metadata.read().branch}`;
  const push = () => pushChecked(context, commit, FOR_THE_BRANCH, ref, confirmLease);
  await inSpan('runner.push', {}, push);
}

/** Saved work is unfinished, so it may have conflict markers. */
export function pushSaved(context: WorktreeContext, commit: string, ref: string): Promise<void> {
  return pushChecked(context, commit, FOR_ANY_REF, ref);
}

/**
 * Squashes the unpushed commits that lead to `commit` into one, with the files of `tree`. A file
 * that one of them added and a later one removed then no longer blocks the push.
 */
export async function squashUnpushed(context: WorktreeContext, commit: string, tree = commit) {
  const { checkout, staging, metadata, heads } = context;
  const { git } = staging;
  const { boundary } = await staging.newCommits([commit], [metadata.read().pushed]);
  const known = boundary.length > 0 ? boundary : [heads.base];
  const independent = (await git.run(['merge-base', '--independent', ...known])).split('\n');
  const remote = remoteHeadOf(context);
  const parents = independent.sort(
    (one, other) => Number(other === remote) - Number(one === remote),
  );
  const [first = heads.base] = parents;
  if (parents.length === 1 && (await staging.sameFiles(tree, first))) return first;

  const commits = await readCommits(git, [commit, ...known.map((id) => `^${id}`)]);
  const subjects = new Set(commits.map(({ message }) => `* ${message.split('\n', 1)[0]}`));
  const scanner = await checkout.origin.secretScanner();
  const message = scanner.mask(messageFor(context, [...subjects].join('\n')));
  return squash(git, checkout.origin.committer, { commits, tree, parents, message });
}

export async function recordForkPoint(context: WorktreeContext, commit: string): Promise<void> {
  const { metadata } = context;
  const { commit: fork } = await forkPointOf(context, commit);
  if (!fork) return;
  const earlier = (metadata.read().forkPoints ?? []).filter((each) => each !== fork);
  metadata.update({ forkPoints: [...earlier, fork].slice(-MOST_FORK_POINTS) });
}

async function pushChecked(
  context: WorktreeContext,
  commit: string,
  guards: Guard[],
  ref: string,
  confirmLease?: () => Promise<void>,
): Promise<void> {
  const push = await describe(context, commit);
  for (const guard of guards) {
    const objection = await guard(push);
    if (objection) throw new HeldBack(objection);
  }
  await uploadLfsObjects(push);
  await context.checkout.origin.push(context.staging.path, commit, ref, confirmLease);
}

async function describe(context: WorktreeContext, commit: string): Promise<Push> {
  const listed = await context.staging.listNew(['--objects'], [commit]);
  const objects = listed.map((line) => ({ id: line.slice(0, 40), path: line.slice(41) }));
  return { ...context, commit, objects, remote: remoteHeadOf(context) };
}
