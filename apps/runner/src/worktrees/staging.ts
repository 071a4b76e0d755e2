import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Git, GitError, presentCommits } from '#git';
import { type Change, indexInfo, parseChanges } from '../checkouts/change.js';
import { type Checkout, CheckoutError } from '../checkouts/checkout.js';
import { FETCH } from '../repositories/mirror.js';

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

const COMMIT = /^[0-9a-f]{40}$/;

/**
 * A bare repository in which the runner examines one worktree's commits, and from which it pushes
 * them. It borrows the mirror's objects. They are not put in the mirror itself, which every job of
 * the project can read, because they may hold a secret or a file that is never to be pushed.
 */
export class Staging {
  readonly git: Git;
  readonly objects: string;

  constructor(
    readonly path: string,
    private readonly checkout: Checkout,
  ) {
    this.git = new Git(path);
    this.objects = join(path, 'objects');
  }

  /** Writes all that git needs in a repository without refs, which is quicker than `git init`. */
  init(): void {
    const { path, checkout } = this;
    for (const name of ['objects/info', 'refs']) mkdirSync(join(path, name), { recursive: true });
    writeFileSync(join(path, 'HEAD'), 'ref: refs/heads/none\n');
    writeFileSync(
      join(path, 'objects/info/alternates'),
      `${checkout.origin.mirror.path}/objects\n`,
    );
  }

  /** Copies commits from the checkout, which serves them from inside the sandbox. */
  async receive(commits: string[]): Promise<void> {
    const { path, uploadPack, origin } = this.checkout;
    const { signal } = origin.mirror;
    if (!commits.every((commit) => COMMIT.test(commit))) {
      throw new CheckoutError(path, 'it named no commit');
    }
    const args = [...FETCH, `--upload-pack=${uploadPack}`, '--stdin', '--', path];
    const input = [...new Set(commits)].join('\n');
    await this.git.run(args, { input, signal }).catch((error: unknown) => {
      throw error instanceof GitError && !signal.aborted
        ? new CheckoutError(path, error.message)
        : error;
    });
  }

  /** Lists commits or objects, leaving out what the repository had at the last fetch and `known`. */
  async listNew(options: string[], tips: string[], known: (string | undefined)[] = []) {
    const present = await presentCommits(
      this.git,
      known.filter((commit) => commit !== undefined),
    );
    const input = [...tips, ...present.map((commit) => `^${commit}`)].join('\n');
    const args = ['rev-list', ...options, '--stdin', '--not', '--alternate-refs'];
    return (await this.git.run(args, { input, encoding: 'latin1' })).split('\n').filter(Boolean);
  }

  /** Lists the new commits that lead to the tips, and the known commits that those are based on. */
  async newCommits(tips: string[], known: (string | undefined)[]) {
    const lines = await this.listNew(['--boundary'], tips, known);
    return {
      commits: lines.filter((line) => !line.startsWith('-')),
      boundary: lines.filter((line) => line.startsWith('-')).map((line) => line.slice(1)),
    };
  }

  async diff(from: string, to: string): Promise<Change[]> {
    if (from === to) return [];
    const args = ['diff-tree', '-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none'];
    return parseChanges(await this.git.run([...args, from, to], { encoding: 'latin1' }));
  }

  async sameFiles(one: string, other: string): Promise<boolean> {
    return one === other || (await this.treeOf(one)) === (await this.treeOf(other));
  }

  treeOf(commit: string): Promise<string> {
    return this.git.run(['rev-parse', `${commit}^{tree}`]);
  }

  /** A tree with some of its entries replaced. An empty side removes the file. */
  async editTree(tree: string, entries: [path: string, side: string][]): Promise<string> {
    if (entries.length === 0) return tree;
    const index = join(this.path, `index-${randomUUID()}`);
    const env = { GIT_INDEX_FILE: index };
    try {
      await this.git.run(['read-tree', tree], { env });
      const input = indexInfo(entries);
      const args = ['update-index', '--add', '--replace', '-z', '--index-info'];
      await this.git.run(args, { env, input, encoding: 'latin1' });
      return await this.git.run(['write-tree'], { env });
    } finally {
      await rm(index, { force: true });
    }
  }
}
