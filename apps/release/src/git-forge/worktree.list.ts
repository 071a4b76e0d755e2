import type { Git } from '#git';

export interface Worktree {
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
