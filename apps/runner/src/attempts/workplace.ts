import type { Job } from '#contracts/dispatcher/v1/job';
import type { Checkout } from '../checkouts/checkout.js';
import { checkOutSubmodules, clone } from '../checkouts/clone.js';
import { discardTree } from '../disk/remove-tree.js';
import { throughOutages } from '../gateway.client.js';
import type { Machine } from '../machine.js';
import type { Heads } from '../repositories/origin.js';
import { whenAborted } from '../when-aborted.js';
import type { Prepared } from '../worktrees/preparation.js';
import type { Workplace } from '../worktrees/worktrees.js';
import type { AttemptFolder } from './attempt.folder.js';

export interface Filled extends Prepared {
  /** Set for a throwaway checkout. */
  commit?: string;
}

/** Asks where the job's repository is, unless the attempt has already been started there. */
export async function findWorkplace(
  folder: AttemptFolder,
  { gateway, worktrees }: Machine,
  signal: AbortSignal,
): Promise<Workplace> {
  const { project } = folder.job;
  const ask = () => gateway.repositories.getRepository({ project }, { signal });
  const repository = folder.launch.read()?.repository ?? (await throughOutages(signal, ask));
  return worktrees.workplace(folder, repository);
}

export async function fillWorkplace(
  { checkout, worktree }: Workplace,
  job: Job,
  signal: AbortSignal,
): Promise<Filled> {
  // The fetch is shared with other jobs, so a stop leaves it running.
  const heads = await Promise.race([checkout.origin.fetch(job.baseBranch), whenAborted(signal)]);
  if (!heads) return { notes: [] };
  if (worktree && job.round) return worktree.prepare(job.round, heads, job);
  return fillThrowaway(checkout, job, heads);
}

async function fillThrowaway(checkout: Checkout, job: Job, heads: Heads): Promise<Filled> {
  const { card, round, check, deploy, demo } = job;
  const { origin } = checkout;
  const branch = (round ?? check ?? demo)?.branch || heads.baseBranch;
  // After a squash no branch leads to the commit, but the repository still has it.
  if (demo) await origin.mirror.fetchCommit(demo.commit);
  const named = (check ?? deploy ?? demo)?.commit ?? round?.startCommit;
  const commit = named
    ? await origin.requireCommit(named, card)
    : (heads.branches.get(branch) ?? heads.base);
  // A runner that was killed may have left half a clone.
  await discardTree(checkout.path);
  await clone(checkout, heads, { branch, commit });
  const notes = await checkOutSubmodules(checkout, heads, { git: origin.mirror.git, commit });
  return { commit, notes };
}
