import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const HOOK = `#!/bin/sh
grep -qxF "$1" protected || exit 0
echo "error: GH006: Protected branch update failed for $1." >&2
exit 1
`;

/** A bare repository. Every call is synchronous, which makes each of the double's steps atomic. */
export class BareRepository {
  constructor(
    readonly folder: string,
    branch: string,
  ) {
    mkdirSync(join(folder, 'hooks'), { recursive: true });
    this.git(['init', '--bare', '--initial-branch', branch]);
    this.git(['config', 'receive.hideRefs', 'refs/pull']);
    writeFileSync(join(folder, 'hooks/update'), HOOK, { mode: 0o755 });
    this.refusePushesTo([]);
  }

  git(args: string[], input?: string) {
    const identity = ['-c', 'user.name=GitHub', '-c', 'user.email=noreply@example.com'];
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_DIR: this.folder };
    return execFileSync('git', [...identity, ...args], { env, input, stdio: 'pipe' })
      .toString()
      .trim();
  }

  refusePushesTo(branches: string[]) {
    const lines = branches.map((branch) => `refs/heads/${branch}\n`);
    writeFileSync(join(this.folder, 'protected'), lines.join(''));
  }

  branches() {
    const lines = this.git([
      'for-each-ref',
      '--format=%(refname:strip=2) %(objectname)',
      'refs/heads',
    ]);
    return new Map(lines.split('\n').map((line) => line.split(' ') as [string, string]));
  }

  contains(commit: string, ancestor: string) {
    return this.git(['rev-list', '-1', ancestor, `^${commit}`]) === '';
  }

  /** Returns undefined if the two commits conflict. */
  mergedTree(ours: string, theirs: string) {
    try {
      return this.git(['merge-tree', '--write-tree', ours, theirs]);
    } catch (error) {
      if ((error as { status?: number }).status !== 1) throw error;
      return undefined;
    }
  }

  commitTree(tree: string, parents: string[], message: string) {
    return this.git(['commit-tree', tree, ...parents.flatMap((id) => ['-p', id])], message);
  }

  commitFiles(parent: string | undefined, files: Record<string, string>, message: string) {
    this.git(['read-tree', parent ?? '--empty']);
    const entries = Object.entries(files).map(
      ([name, text]) => `100644 ${this.git(['hash-object', '-w', '--stdin'], text)}\t${name}\n`,
    );
    this.git(['update-index', '--index-info'], entries.join(''));
    return this.commitTree(this.git(['write-tree']), parent ? [parent] : [], message);
  }

  /** Replays the head's own commits on the base, leaving out merges. Returns undefined on a conflict. */
  rebase(head: string, base: string) {
    let tip = base;
    const commits = this.git(['rev-list', '--reverse', '--no-merges', head, `^${base}`]);
    for (const commit of commits.split('\n')) {
      // Giving the tip's tree the commit's parent makes that parent the merge base: a cherry-pick.
      const tree = this.mergedTree(
        this.commitTree(`${tip}^{tree}`, [`${commit}^`], 'Pick'),
        commit,
      );
      if (!tree) return undefined;
      tip = this.commitTree(tree, [tip], this.git(['log', '-1', '--format=%B', commit]));
    }
    return tip;
  }
}
