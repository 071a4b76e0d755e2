import { existsSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Job } from '#contracts/dispatcher/v1/job';
import { removeTree } from '../disk/remove-tree.js';
import { throughOutages } from '../gateway.client.js';
import type { Machine } from '../machine.js';
import { whenAborted } from '../when-aborted.js';
import type { Checkout } from '../worktrees/checkout.js';
import type { Heads } from '../worktrees/mirror.js';
import { requireCommit } from '../worktrees/starting-point.js';
import type { Workplace } from '../worktrees/worktrees.js';
import type { AttemptFolder } from './attempt.folder.js';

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

/**
 * A new checkout is filled from where the project's repository was last, while the server is asked
 * where it is now. It is thrown away unless the answer is the same.
 */
export function fillWorkplace(folder: AttemptFolder, machine: Machine, signal: AbortSignal) {
  const { job } = folder;
  const last = machine.worktrees.lastRepository(job.project);
  const guess = last && machine.worktrees.workplace(folder, last);
  const found = findWorkplace(folder, machine, signal);

  async function fillAhead(): Promise<string | undefined> {
    if (guess && !existsSync(guess.checkout.path)) {
      const { path, mirror } = guess.checkout;
      const isRight = found.then(
        () => isDeepStrictEqual(mirror.repository, last),
        () => false,
      );
      // Starting git holds up this process, so the calls to the server leave first.
      const filled = setImmediate().then(() => fill(guess, job, signal, isRight));
      await Promise.allSettled([filled]);
      if (await isRight) return filled;
      if (existsSync(path)) await removeTree(path);
    }
    return fill(await found, job, signal);
  }
  return { found, filled: fillAhead() };
}

/** Returns the ref of any earlier work that had to make way. */
async function fill(
  { checkout, worktree }: Workplace,
  job: Job,
  signal: AbortSignal,
  isRight?: Promise<boolean>,
) {
  // The fetch is shared with other jobs, so a stop leaves it running.
  const heads = await Promise.race([checkout.mirror.fetch(), whenAborted(signal)]);
  if (!heads) return undefined;
  if (worktree && job.round) return (await worktree.prepare(job.round, heads, isRight)).savedRef;
  await fillThrowaway(checkout, job, heads);
  return undefined;
}

async function fillThrowaway(checkout: Checkout, job: Job, heads: Heads) {
  const { card, round, check, deploy, demo } = job;
  const branch = (round ?? check ?? demo)?.branch || checkout.mirror.repository.baseBranch;
  // After a squash no branch leads to the commit, but the repository still has it.
  if (demo) await checkout.mirror.fetchCommit(demo.commit);
  const named = (check ?? deploy ?? demo)?.commit ?? round?.startCommit;
  const commit = named
    ? await requireCommit(checkout.mirror, named, card)
    : (heads.branches.get(branch) ?? heads.base);
  await checkout.place(heads.base, { branch, commit });
}
