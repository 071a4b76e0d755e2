import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import which from 'which';
import type { Git } from '#git';
import { installInputMatcher } from '#job-environment';

/** An install builds against these, so its result is stale once one of them has been replaced. */
const RUNTIMES = ['node', 'bun', 'python3', 'ruby', 'php', 'go', 'rustc', 'java'];

/** Listing a large repository takes longer than the rest of a start, and a tree never changes. */
const listed = new LRUCache<string, string[]>({ max: 200 });

export const digestOf = (value: unknown) =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);

export const pathOf = (entry: string) => entry.slice(entry.indexOf('\t') + 1);

/** The install's inputs in a tree or a commit, as lines of `git ls-tree`. */
export async function listInputs(git: Git, tree: string, globs: string[]): Promise<string[]> {
  const key = JSON.stringify([tree, globs]);
  const known = listed.get(key);
  if (known) return known;
  const isInput = installInputMatcher(globs);
  const inputs = (await git.run(['ls-tree', '-r', '-z', '--full-tree', tree]))
    .split('\0')
    .filter((entry) => /^\d+ blob /.test(entry) && isInput(pathOf(entry)));
  listed.set(key, inputs);
  return inputs;
}

/** Writes the inputs into a new folder, as they are in git: no filter of the repository's runs. */
export async function checkOutInputs(git: Git, inputs: string[], folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  if (inputs.length === 0) return;
  const env = { GIT_INDEX_FILE: `${folder}.index`, GIT_WORK_TREE: folder, GIT_DIR: git.folder };
  const options = { env: { ...env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' } };
  const input = inputs.map((entry) => `${entry}\0`).join('');
  await git.run(['update-index', '-z', '--index-info'], { ...options, input });
  await git.run(['checkout-index', '--all', '--force'], options);
}

/** What an install's result depends on in this machine. `path` is a job's PATH. */
export function platformOf(path = '') {
  const runtimes = RUNTIMES.flatMap((name) => which.sync(name, { nothrow: true, path }) ?? [])
    .map((file) => realpathSync(file))
    .map((file) => [file, statSync(file).size, statSync(file).mtimeMs]);
  const system = existsSync('/etc/os-release') && readFileSync('/etc/os-release', 'utf8');
  return [process.platform, process.arch, system, runtimes];
}
