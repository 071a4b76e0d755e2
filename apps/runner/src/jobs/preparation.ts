import { mkdirSync } from 'node:fs';
import { checkOutSubmodules, clone } from '../checkouts/clone.js';
import { discardTree } from '../disk/remove-tree.js';
import { retryUntilReachable } from '../gateway-client.js';
import type { Heads } from '../repositories/origin.js';
import type { Environment } from '../sandbox/environment.js';
import type { Access, Confinement } from '../sandbox/sandbox.js';
import { whenAborted } from '../signals.js';
import type { FilledCheckout, JobContext } from './job-kind.js';

type Revision = { branch?: string; commit?: string };
type Fill = (heads: Heads) => Promise<FilledCheckout>;

/** Fetches the repository and fills the checkout, while it waits for the secrets and `alongside`. */
export async function prepareCheckout(
  context: JobContext,
  fill: Fill,
  alongside?: Promise<unknown>,
) {
  const { folder, runner, checkout } = context;
  const signal = context.signals.stopped;
  // The fetch is shared with other jobs, so a stop leaves it running.
  const fetching = checkout.origin.fetch(folder.job.baseBranch);
  const filling = Promise.race([fetching, whenAborted(signal)]).then((heads) =>
    heads ? fill(heads) : { notes: [] },
  );
  const secrets = retryUntilReachable(signal, () =>
    runner.gateway.secrets.getAttemptSecrets({ attempt: folder.id }, { signal }),
  );
  try {
    const [filled, { variables }] = await Promise.all([filling, secrets, alongside]);
    signal.throwIfAborted();
    for (const path of [checkout.home, folder.scratch]) mkdirSync(path, { recursive: true });
    return { ...filled, variables };
  } finally {
    // Git must have left the worktree before a failure hands the worktree to the next job.
    await Promise.allSettled([filling]);
  }
}

/** All that a job needs whose commands run in a clean checkout. `env` is added to their variables. */
export async function prepareCommands(context: JobContext, at: Revision, env?: Environment) {
  const ready = await prepareCheckout(context, throwawayClone(context, at));
  return { ...ready, shell: confine(context, ready.variables, { env }) };
}

/** Clones at `commit`, else at the head of `branch`, else at the head of the base branch. */
export function throwawayClone({ folder, checkout }: JobContext, wanted: Revision): Fill {
  return async (heads) => {
    const { origin } = checkout;
    const branch = wanted.branch || heads.baseBranch;
    const commit = wanted.commit
      ? await origin.requireCommit(wanted.commit, folder.job.card)
      : (heads.branches.get(branch) ?? heads.base);
    // A runner that was killed may have left half a clone.
    await discardTree(checkout.path);
    await clone(checkout, heads, { branch, commit });
    if (!checkout.stat('.gitmodules')) return { commit, notes: [] };
    const notes = await checkOutSubmodules(checkout, heads, { git: origin.mirror.git, commit });
    return { commit, notes };
  };
}

/** The sandbox for one of a job's processes: its checkout, its HOME, `variables`, and any more. */
export function confine(
  { folder, runner, checkout: { access, home } }: JobContext,
  variables: Environment,
  { readable = [], writable = [], env }: Partial<Access> = {},
): Confinement {
  return runner.sandbox.confine({
    ...access,
    readable: [...access.readable, ...readable],
    writable: [...access.writable, home, ...writable],
    env: { ...variables, ...access.env, HOME: home, YARDMASTER_CARD: folder.job.card, ...env },
  });
}
