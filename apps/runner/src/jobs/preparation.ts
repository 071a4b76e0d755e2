import { mkdirSync } from 'node:fs';
import type { JobEnvironment } from '#contracts/board/v1/environment';
import { checkOutSubmodules, clone } from '../checkouts/clone.js';
import { discardTree } from '../disk/remove-tree.js';
import { retryUntilReachable } from '../gateway-client.js';
import type { Heads } from '../repositories/origin.js';
import type { Environment } from '../sandbox/environment.js';
import { whenAborted } from '../signals.js';
import { fetchEnvironment, ProjectEnvironment } from './environment.js';
import { installSecrets, prepareInstall } from './install.js';
import type { FilledCheckout, JobContext, PreparedJob } from './job-kind.js';

type Revision = { branch?: string; commit?: string };
type Fill = (heads: Heads, settings: JobEnvironment) => Promise<FilledCheckout>;

interface Options {
  /** This is awaited too. */
  alongside?: Promise<unknown>;
  /** Variables that the project's own override. */
  defaults?: Environment;
}

/** Fetches the repository and fills the checkout, while it waits for the project's settings and secrets. */
export async function prepareCheckout(context: JobContext, fill: Fill, options: Options = {}) {
  const { folder, runner, checkout } = context;
  const signal = context.signals.stopped;
  const asking = fetchEnvironment(context);
  // The fetch is shared with other jobs, so a stop leaves it running.
  const fetching = checkout.origin.fetch(folder.job.baseBranch);
  const filling = Promise.race([Promise.all([fetching, asking]), whenAborted(signal)]).then(
    (both): Promise<FilledCheckout> | FilledCheckout => (both ? fill(...both) : { notes: [] }),
  );
  const secrets = retryUntilReachable(signal, () =>
    runner.gateway.secrets.getAttemptSecrets({ attempt: folder.id }, { signal }),
  );
  try {
    const [{ files, ...filled }, given] = await Promise.all([filling, secrets, options.alongside]);
    signal.throwIfAborted();
    for (const path of [checkout.home, folder.scratch]) mkdirSync(path, { recursive: true });
    const environment = new ProjectEnvironment(context, await asking, options.defaults);
    const forInstall = installSecrets(environment.settings.installCommand, given);
    const trees = files && { ...files, base: (await fetching).base };
    const install = trees && (await prepareInstall(context, environment, forInstall, trees));
    const { variables } = given;
    const masked = [
      ...Object.values(variables),
      ...Object.values(forInstall),
      ...environment.registryPasswords,
    ];
    return { ready: { ...filled, install, secrets: masked }, environment, variables };
  } finally {
    // Git must have left the worktree before a failure hands the worktree to the next job.
    await Promise.allSettled([filling]);
  }
}

/** All that a job needs whose commands run in a clean checkout. `env` is added to their variables. */
export async function prepareCommands(
  context: JobContext,
  at: Revision,
  { env, defaults }: { env?: Environment; defaults?: Environment },
): Promise<PreparedJob> {
  const fill = throwawayClone(context, at);
  const { ready, environment, variables } = await prepareCheckout(context, fill, { defaults });
  return { ...ready, ...environment.spec(variables, env) };
}

/** Clones at `commit`, else at the head of `branch`, else at the head of the base branch. */
export function throwawayClone({ folder, checkout }: JobContext, wanted: Revision) {
  return async (heads: Heads): Promise<FilledCheckout> => {
    const { origin } = checkout;
    const branch = wanted.branch || heads.baseBranch;
    const commit = wanted.commit
      ? await origin.requireCommit(wanted.commit, folder.job.card)
      : (heads.branches.get(branch) ?? heads.base);
    // A runner that was killed may have left half a clone.
    await discardTree(checkout.path);
    await clone(checkout, heads, { branch, commit });
    const files = { git: origin.mirror.git, tree: commit };
    if (!checkout.stat('.gitmodules')) return { commit, files, notes: [] };
    const notes = await checkOutSubmodules(checkout, heads, { git: origin.mirror.git, commit });
    return { commit, files, notes };
  };
}
