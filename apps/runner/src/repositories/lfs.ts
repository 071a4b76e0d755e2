import { join } from 'node:path';
import which from 'which';
import { type Git, GitError } from '#git';
import { Refusal } from '#refusal';
import { HeldBack, NeedsPerson } from './held-back.js';
import type { Mirror } from './mirror.js';

/** A batch this size fits on one command line, and is as large as a server takes. */
const UPLOADS_AT_ONCE = 100;

export const hasGitLfs = () => which.sync('git-lfs', { nothrow: true }) !== null;

/** Where git-lfs keeps an object, below a git folder. */
export const lfsObjectPath = (gitFolder: string, oid: string) =>
  join(gitFolder, 'lfs/objects', oid.slice(0, 2), oid.slice(2, 4), oid);

/** Whether a commit keeps files in Git LFS. If it does, the runner must have git-lfs. */
export async function usesLfs(git: Git, commit: string): Promise<boolean> {
  const attributes = ['--', ':(glob)**/.gitattributes'];
  if (!(await git.test(['grep', '-q', '-E', '^[^#].*filter=lfs', commit, ...attributes]))) {
    return false;
  }
  if (hasGitLfs()) return true;
  const sentence =
    'The repository keeps files in Git LFS, and the runner has no git-lfs; install it there, then run the card again.';
  throw new NeedsPerson('FAILED_PRECONDITION', 'NO_GIT_LFS', sentence);
}

/**
 * Brings the LFS content of those commits that have any into the mirror, where a checkout finds it
 * beside the objects that it borrows. git-lfs takes its settings from the commit `trusted`, since
 * an `.lfsconfig` that an agent wrote could send the runner to any host.
 */
export async function fetchLfs(mirror: Mirror, commits: string[], trusted: string): Promise<void> {
  for (const commit of new Set(commits)) {
    if (mirror.withoutLfs.has(commit) || !(await usesLfs(mirror.git, commit))) {
      mirror.withoutLfs.add(commit);
      continue;
    }
    const cause = await runLfs(mirror, trusted, ['fetch', 'origin', commit]);
    if (cause === undefined) continue;
    const sentence = `The runner could not fetch the Git LFS files of ${mirror.remote.url} (${cause}); see that \`git lfs fetch\` works in a fresh clone, then run the card again.`;
    throw new Refusal('ABORTED', 'LFS_FETCH_FAILED', sentence);
  }
}

/** Uploads objects that the mirror has. */
export async function uploadLfs(mirror: Mirror, oids: string[], trusted: string): Promise<void> {
  for (let start = 0; start < oids.length; start += UPLOADS_AT_ONCE) {
    const batch = oids.slice(start, start + UPLOADS_AT_ONCE);
    const cause = await runLfs(mirror, trusted, ['push', '--object-id', 'origin', ...batch]);
    if (cause === undefined) continue;
    throw new HeldBack({
      problem: `The upload of Git LFS files to ${mirror.remote.url} failed (${cause})`,
      fix: 'try again, or mend what the server objects to',
      mayBeHistory: true,
    });
  }
}

/** Returns the cause if git fails. */
async function runLfs(mirror: Mirror, trusted: string, args: string[]) {
  const { git, remote, signal } = mirror;
  const settings = ['-c', `remote.origin.url=${remote.url}`, '-c', 'lfs.locksverify=false'];
  try {
    // In a bare repository, git-lfs reads .lfsconfig from HEAD.
    await mirror.detachHead(trusted);
    await git.run([...settings, 'lfs', ...args], { fetches: true, signal });
    return undefined;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    // git-lfs prints its progress first, and the cause last.
    const lines = error.stderr.split('\n').filter((line) => line.trim());
    return lines.slice(-2).join(' ').slice(0, 500) || error.message;
  }
}
