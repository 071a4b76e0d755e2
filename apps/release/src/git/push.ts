import { isAbsolute } from 'node:path';
import { contains, GitError } from '#git';
import { type BranchMove, checkoutProblem } from './checkouts.js';
import { pushFailure } from './failures.js';
import type { Mirror } from './mirror.js';

const PUSH_TIMEOUT_MS = 2 * 60_000;

/**
 * With these settings a checked-out branch moves together with its files, and only if they are
 * unchanged. Submodules stay where they are, since they may not have fetched their new commits.
 */
const RECEIVE_IN_CHECKOUT = [
  'git',
  '-c receive.denyCurrentBranch=updateInstead',
  '-c receive.denyDeleteCurrent=refuse',
  '-c submodule.recurse=false',
  'receive-pack',
].join(' ');

/** `overtaken`: the branch is not where it was last seen. */
export type PushResult = 'pushed' | 'overtaken' | { problem: string };

/** Moves a branch of the repository forward. */
export async function fastForward(mirror: Mirror, move: BranchMove): Promise<PushResult> {
  const { from, to } = move;
  if (!(await contains(mirror.git, to, from))) throw new Error(`${to} does not contain ${from}.`);
  return replaceBranch(mirror, move);
}

/**
 * Moves a branch only if it is exactly at `from`. A plain push would also accept a branch that has
 * been reset to an earlier commit, and so bring back what the reset removed.
 */
export async function replaceBranch(mirror: Mirror, move: BranchMove): Promise<PushResult> {
  const ref = `refs/heads/${move.branch}`;
  try {
    const problem = isAbsolute(mirror.url) && (await checkoutProblem(mirror, move));
    if (problem) return { problem };
    const lease = `--force-with-lease=${ref}:${move.from}`;
    const report = await push(mirror, [lease], `${move.to}:${ref}`);
    if (report.includes('[up to date]')) return 'overtaken';
    await mirror.notePushed(move.branch, move.to);
    return 'pushed';
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (error.stdout.includes('\t[rejected]')) return 'overtaken';
    return { problem: pushFailure(move.branch, error) };
  }
}

/** Throws a GitError if the branch has moved on from `head`, or somebody has it checked out. */
export async function deleteBranch(mirror: Mirror, branch: string, head: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  await push(mirror, [`--force-with-lease=${ref}:${head}`], `:${ref}`);
}

/** Takes no signal, since an aborted push could leave a person's checkout half updated. */
export function push({ git, url }: Mirror, options: string[], refspec: string): Promise<string> {
  const receiver = isAbsolute(url) ? [`--receive-pack=${RECEIVE_IN_CHECKOUT}`] : [];
  const always = ['--porcelain', '--no-recurse-submodules'];
  return git.run(['push', ...always, ...receiver, ...options, '--', url, refspec], {
    timeoutMs: PUSH_TIMEOUT_MS,
  });
}
