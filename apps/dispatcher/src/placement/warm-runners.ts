import type { Advertisement, KeptInstall } from '#contracts/dispatcher/v1/runner';
import type { Runner } from '../runners/runner.js';
import { keep } from './rules/rule.js';

/** An advertisement is replaced when it changes, so its index is built only once. */
const indexes = new WeakMap<Advertisement, Map<string, KeptInstall>>();

function installOf({ advertisement, projects }: Runner, project: string): KeptInstall | undefined {
  if (advertisement.installs.length === 0) return undefined;
  if (projects.length > 0 && !projects.includes(project)) return undefined;
  let index = indexes.get(advertisement);
  if (!index) {
    index = new Map(advertisement.installs.map((install) => [install.project, install]));
    indexes.set(advertisement, index);
  }
  return index.get(project);
}

/**
 * Narrows the runners that are `ready` for a job to those that keep the project's newest install,
 * if there are any. A busy runner among the `connected` may be the only one that has it.
 */
export function preferWarm(project: string, ready: Runner[], connected: Runner[]): Runner[] {
  if (ready.length < 2) return ready;
  let newest: KeptInstall | undefined;
  for (const runner of connected) {
    const install = installOf(runner, project);
    if (install && (!newest || timeOf(install) > timeOf(newest))) newest = install;
  }
  const digest = newest?.digest;
  if (!digest) return ready;
  return keep(ready, (runner) => installOf(runner, project)?.digest === digest) ?? ready;
}

const timeOf = ({ createTime }: KeptInstall) => createTime?.getTime() ?? 0;
