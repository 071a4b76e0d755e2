import { existsSync } from 'node:fs';
import { chmod, mkdir, rename } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Job, RoundTask } from '#contracts/dispatcher/v1/job';
import { contains, type Git } from '#git';
import { Refusal } from '#refusal';
import { isWithin, toLatin1 } from '../checkouts/change.js';
import { CheckoutError } from '../checkouts/checkout.js';
import {
  checkOutSubmodules,
  clone,
  fetchOrigin,
  fillLfsPointers,
  repair,
} from '../checkouts/clone.js';
import { writeExcludes } from '../checkouts/git-config.js';
import { isDiskFull } from '../disk/full-disk.js';
import { discardTree } from '../disk/remove-tree.js';
import { fetchLfs } from '../repositories/lfs.js';
import type { WorktreeContext } from './context.js';
import { recordRemoteHead, syncWorktree } from './delivery.js';
import { claimBranch } from './own-branch.js';
import { recordForkPoint } from './publisher.js';
import { remoteHeadOf } from './reconcile.js';
import { restoreNestedWork, resumePointOf, saveWork } from './saved-work.js';
import { recordSetUp } from './set-up.js';
import { takeSnapshot } from './snapshot.js';
import { upgradeWorktree } from './upgrade.js';

export interface Prepared {
  /** The card has commits or uncommitted changes of its own. */
  hasWork?: boolean;
  /** The saved ref of any earlier work that had to make way. */
  savedRef?: string;
  /** The checkout's files, uncommitted ones included, in a repository that no job can change. */
  files?: { git: Git; tree: string };
  /** Sentences for the card's history and the transcript. */
  notes: string[];
}

export interface WorktreePaths {
  /** The runner's own files for the worktree. */
  state: string;
  /** Where a worktree that can be neither used nor saved is put aside. */
  kept: string;
}

interface Options extends WorktreePaths, Pick<Job, 'cardUid' | 'baseBranch'> {
  /** Something runs in the worktree before the agent: an install, a service or the set-up command. */
  hasSetUp: boolean;
}

/** Where a round begins, and what an earlier agent has left uncommitted there. */
interface Start {
  commit: string;
  files: string;
  own: string[];
}

/** Repairs a worktree so that git can read it, whatever has happened to it. No agent may be running. */
export async function openWorktree(context: WorktreeContext): Promise<void> {
  const { checkout, staging, metadata, heads } = context;
  const { branch = 'work', pushed, start, forkPoints = [] } = metadata.read();
  await chmod(checkout.path, 0o755);
  staging.init();
  let commit = heads.base;
  for (const known of [forkPoints.at(-1), pushed]) {
    if (known && known !== commit && (await checkout.origin.mirror.has(known))) commit = known;
  }
  await repair(checkout, heads, { branch, commit });
  if (!start) await upgradeWorktree(context);
  await writeExcludes(checkout, metadata.baseline.stores);
  await recordSetUp(context);
}

/** Readies a card's worktree for a round. Nothing that an agent can have left there stops this. */
export async function prepareWorktree(
  context: WorktreeContext,
  task: RoundTask,
  options: Options,
): Promise<Prepared> {
  const { checkout, staging, metadata, heads } = context;
  refuseForeign(context, task.branch);
  const prepared: Prepared = { notes: [] };
  await moveAsideOtherCard(context, options, prepared);
  await claimBranch(context, task);
  if (metadata.exists) {
    const forkPoints = [...new Set([...task.forkPoints, ...(metadata.read().forkPoints ?? [])])];
    metadata.update({ cardUid: options.cardUid, baseBranch: options.baseBranch, forkPoints });
  }

  let start: Start | undefined;
  if (existsSync(checkout.path)) {
    start = await reuse(context, task.branch, options, prepared).catch(async (error: unknown) => {
      if (!(error instanceof CheckoutError) || (await isDiskFull(checkout.path))) throw error;
      await putAside(context, options, error.detail, prepared);
      return undefined;
    });
  }
  const isNew = !start;
  start ??= await create(context, task, options);

  const { commit, files, own } = start;
  prepared.files = { git: staging.git, tree: files };
  // A new clone in which nothing else happens needs no scan before the agent starts.
  if (isNew && !task.startCommit && !checkout.stat('.gitmodules')) {
    const settingUp = { since: Date.now(), files, own, isPlainClone: true };
    metadata.update({ settingUp: options.hasSetUp ? settingUp : undefined });
    if (options.hasSetUp) prepared.hasWork = await hasOwnCommits(context, commit);
    return prepared;
  }
  // Updating submodules counts as set-up, so an update that is cut short is not the agent's work.
  metadata.update({ start: commit, settingUp: { since: Date.now(), files, own } });
  const busy = (folder: string) => own.some((path) => isWithin(path, toLatin1(folder)));
  const submodules = { git: staging.git, commit, refresh: true, busy };
  prepared.notes.push(...(await checkOutSubmodules(checkout, heads, submodules)));
  if (!options.hasSetUp) await recordSetUp(context);
  else prepared.hasWork = own.length > 0 || (await hasOwnCommits(context, commit));
  return prepared;
}

async function hasOwnCommits({ staging, heads }: WorktreeContext, commit: string) {
  return commit !== heads.base && !(await contains(staging.git, heads.base, commit));
}

function refuseForeign({ checkout, metadata, heads }: WorktreeContext, branch: string): void {
  if ([heads.baseBranch, checkout.origin.repository.baseBranch, ''].includes(branch)) {
    const sentence = `A runner pushes only to a card's own branch, and "${branch}" is none; correct the project's branch template.`;
    throw new Refusal('INVALID_ARGUMENT', 'NOT_A_CARD_BRANCH', sentence);
  }
  if (!metadata.exists && existsSync(checkout.path)) {
    const sentence = `The runner did not make ${checkout.path}, where this card's worktree belongs; move it away, then run the card again.`;
    throw new Refusal('FAILED_PRECONDITION', 'FOLDER_IN_THE_WAY', sentence);
  }
}

/** After a restore, a new card can have the key of one whose worktree is still here. */
async function moveAsideOtherCard(context: WorktreeContext, options: Options, into: Prepared) {
  const { cardUid } = context.metadata.read();
  if (!cardUid || !options.cardUid || cardUid === options.cardUid) return;
  const kept = await moveAside(context.checkout.path, context, options);
  context.metadata.reset({});
  into.notes.push(
    `The runner had a worktree of another card with this key. It is kept in ${kept} there.`,
  );
}

/** Returns nothing if the worktree was of another branch, and has made way for a new one. */
async function reuse(context: WorktreeContext, branch: string, options: Options, into: Prepared) {
  const { checkout, metadata } = context;
  if (metadata.read().branch === branch) {
    return resume(context, into).catch(async (error: unknown) => {
      if (!(error instanceof CheckoutError) || (await isDiskFull(checkout.path))) throw error;
      // Only the git folder is moved aside, since the files may well be sound.
      const kept = await moveAside(join(checkout.path, '.git'), context, options);
      into.notes.push(
        `Git could not use the worktree's git folder (${error.detail}), so that is kept in ${kept} on the runner, and the round goes on with the files.`,
      );
      return resume(context, into);
    });
  }
  await openWorktree(context);
  const { ref, unsaved } = await saveWork(context, await takeSnapshot(context));
  into.savedRef = ref;
  if (unsaved) await putAside(context, options, unsaved, into);
  else await discardTree(checkout.path);
  return undefined;
}

/** Brings a worktree of the same branch up to date, with the files that the last round left. */
async function resume(context: WorktreeContext, into: Prepared): Promise<Start> {
  const { checkout, staging, heads } = context;
  const remote = remoteHeadOf(context) ?? heads.base;
  await fetchLfs(checkout.origin.mirror, [remote, heads.base], heads.base);
  await openWorktree(context);
  const { commit, files, snapshot, savedRef } = await syncWorktree(context);
  await fetchOrigin(checkout, heads);
  await fillLfsPointers(checkout, staging.git, commit);
  into.savedRef ??= savedRef;
  const changed = [...(await staging.diff(commit, files)), ...snapshot.inSubmodules];
  return { commit, files, own: [...changed.map(({ path }) => path), ...snapshot.bulk.paths] };
}

async function create(context: WorktreeContext, task: RoundTask, options: Options): Promise<Start> {
  const { card, checkout, staging, metadata, heads } = context;
  const { branch, startCommit, forkPoints } = task;
  const remote = heads.branches.get(branch);
  const saved = !remote && startCommit && (await checkout.origin.requireCommit(startCommit, card));
  const commit = saved ? await resumePointOf(context, saved) : (remote ?? heads.base);
  await discardTree(options.state);
  // Until the clone is complete it has no branch, and all that it holds counts as set-up's.
  const settingUp = { since: Date.now(), files: commit, own: [] };
  const newBranch = task.newBranch && !remote;
  const { cardUid, baseBranch } = options;
  metadata.reset({ cardUid, newBranch, baseBranch, forkPoints, start: commit, settingUp });
  staging.init();
  await clone(checkout, heads, { branch, commit });
  if (saved && saved !== commit) await restoreNestedWork(context, saved);
  await recordRemoteHead(context, remote);
  await recordForkPoint(context, commit);
  metadata.update({ branch });
  return { commit, files: commit, own: [] };
}

async function putAside(context: WorktreeContext, options: Options, why: string, into: Prepared) {
  const kept = await moveAside(context.checkout.path, context, options);
  into.notes.push(
    `The card's earlier worktree could be neither used nor saved whole (${why}), so it is kept in ${kept} on the runner.`,
  );
}

async function moveAside(path: string, { card }: WorktreeContext, { kept }: Options) {
  const folder = join(kept, `${card}-${new Date().toISOString().replace(/\D/g, '')}`);
  await mkdir(folder, { recursive: true });
  const to = join(folder, basename(path));
  if (existsSync(path)) await rename(path, to);
  return to;
}
