import type { CommitFiles } from '#contracts/release/v1/pull_request';
import type { Git } from '#git';

/** Two such lists fit one response. */
const LONGEST_LIST = 1024 * 1024;

/** What a commit has changed since it left `base`, and the files that it has at or under `paths`. */
export async function listCommitFiles(
  git: Git,
  base: string,
  commit: string,
  paths: string[],
): Promise<CommitFiles> {
  const list = async (command: string, ...args: string[]) => {
    const format = ['--literal-pathspecs', command, '-r', '-z', '--name-only'];
    const names = await git.run([...format, ...args], { cutAfter: LONGEST_LIST });
    return names.split('\0').slice(0, -1);
  };
  return {
    changed: await list('diff-tree', '--merge-base', base, commit),
    present: await list('ls-tree', commit, '--', ...paths),
  };
}
