import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Git, GitError } from '#git';
import type { Mirror } from './mirror.js';

const THEN = 'and the merge goes on by itself';

/** Operations that detach the head, and the file in which each notes the branch it came from. */
const DETACHING = {
  'rebase-merge/head-name': 'a rebase',
  'rebase-apply/head-name': 'a rebase',
  BISECT_START: 'a bisect',
};
const ON_THE_BRANCH = {
  MERGE_HEAD: 'a merge',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
  'rebase-apply/applying': '`git am`',
};

export interface BranchMove {
  branch: string;
  from: string;
  to: string;
}

/**
 * Says why a branch cannot move under a person's checkout now, without writing to the checkout.
 * Git's own `updateInstead` would go ahead during a rebase, would overwrite an ignored file, and
 * would stop halfway at a file that Git LFS cannot fetch.
 */
export async function checkoutProblem(
  mirror: Mirror,
  move: BranchMove,
): Promise<string | undefined> {
  for (const { path, bare, branch } of await listWorktrees(new Git(mirror.url))) {
    if (bare || (branch !== undefined && branch !== move.branch)) continue;
    const checkout = new Git(path);
    const onBranch = branch !== undefined;

    const operation = await operationUnderWay(checkout, move.branch, onBranch);
    if (operation) {
      return `The checkout ${path} is in the middle of ${operation} on ${move.branch}; finish or abort it, ${THEN}.`;
    }
    if (!onBranch) continue;

    const status = ['status', '--porcelain', '--untracked-files=no', '--ignore-submodules'];
    if (await checkout.run(['--no-optional-locks', ...status])) {
      return `The checkout ${path} has uncommitted changes on ${move.branch}; commit or stash them, or switch to another branch, ${THEN}.`;
    }
    const file = await overwrittenFile(checkout, mirror.git, move);
    if (file) {
      return `The untracked file ${file} in the checkout ${path} would be overwritten; move it away, ${THEN}.`;
    }
    const lacking = await lackingContent(checkout, mirror.git, move);
    if (lacking) {
      return `The checkout ${path} cannot get the content of ${lacking} from Git LFS; see that the server has git-lfs and that \`git lfs fetch --all\` works there, ${THEN}.`;
    }
  }
  return undefined;
}

async function operationUnderWay(checkout: Git, branch: string, onBranch: boolean) {
  const folder = await checkout.run(['rev-parse', '--absolute-git-dir']);
  for (const [file, operation] of Object.entries(onBranch ? ON_THE_BRANCH : DETACHING)) {
    const text = await readFile(join(folder, file), 'utf8').catch(() => undefined);
    if (text === undefined) continue;
    if (onBranch || text.trim().replace(/^refs\/heads\//, '') === branch) return operation;
  }
  return undefined;
}

async function overwrittenFile(checkout: Git, mirror: Git, { from, to }: BranchMove) {
  const options = ['-r', '-z', '--name-only', '--diff-filter=A'];
  const added = (await mirror.run(['diff-tree', ...options, from, to])).split('\0').filter(Boolean);
  for (const path of added) {
    if (!(await lstat(join(checkout.folder, path)).catch(() => undefined))) continue;
    const others = ['--literal-pathspecs', 'ls-files', '-z', '--others', '--', path];
    const [file] = (await checkout.run(others)).split('\0');
    if (file) return file;
  }
  return undefined;
}

/** Returns the first changed Git LFS file whose content the checkout cannot fetch. */
async function lackingContent(checkout: Git, mirror: Git, { from, to }: BranchMove) {
  const pointers = ['-r', '-z', '--diff-filter=AM', '-G^oid sha256:[0-9a-f]{64}$'];
  const listed = await mirror.run(['diff-tree', ...pointers, from, to]);
  for (const [, blob = '', path] of listed.matchAll(/ (\w+) [AM]\0([^\0]+)\0/g)) {
    try {
      await checkout.run(['cat-file', '--filters', `--path=${path}`, blob], { cutAfter: 1 });
    } catch (error) {
      if (error instanceof GitError) return path;
      throw error;
    }
  }
  return undefined;
}

interface Worktree {
  path: string;
  bare: boolean;
  /** Unset where the head is detached. */
  branch?: string;
}

/** A repository's checkouts that still exist. The first is the main one, or the bare repository. */
export async function listWorktrees(git: Git): Promise<Worktree[]> {
  const listed = await git.run(['worktree', 'list', '--porcelain', '-z']);
  return listed.split('\0\0').flatMap((record) => {
    const lines = record.split('\0');
    const after = (prefix: string) =>
      lines.find((line) => line.startsWith(prefix))?.slice(prefix.length);
    const path = after('worktree ');
    if (path === undefined || after('prunable') !== undefined) return [];
    return { path, bare: lines.includes('bare'), branch: after('branch refs/heads/') };
  });
}
