import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Repository } from '#contracts/release/v1/repository';
import { Git, GitError } from '#git';
import { Refusal } from '#rpc';

const FETCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];

const BRANCHES = '+refs/heads/*:refs/heads/*';

const AS_NOTED = `%(objectname)\t\tbranch '%(refname:lstrip=2)' of origin`;
const SMALLEST_BLOCK = 512;

/** Without one of these, git would look further up for a repository, and fetch into that. */
const PARTS = ['HEAD', 'objects', 'refs'];

/** Few enough for a forge's limits on connections, and for a small machine. */
const PUSHES_AT_ONCE = 4;

export interface Heads {
  base: string;
  branches: Map<string, string>;
}

/**
 * A project's private copy of its repository, and the only place from which the runner talks to
 * that. Worktrees borrow its objects, so nothing is ever pruned, and a commit needs no ref to stay.
 */
export class Mirror {
  private readonly fetches = pLimit(1);
  private readonly pushes = pLimit(PUSHES_AT_ONCE);
  private nextFetch?: Promise<Map<string, string>>;

  constructor(
    readonly path: string,
    public repository: Repository,
    private readonly authorization: (url: string) => Promise<string | undefined>,
    private readonly signal: AbortSignal,
  ) {}

  private get git(): Git {
    const { url, forge } = this.repository;
    const remote = { url, authorization: () => this.authorization(url) };
    return new Git(this.path, forge === 'git' ? undefined : remote);
  }

  private get remedy(): string {
    return this.repository.forge === 'git'
      ? 'give its user access to that repository'
      : "check that it can reach the forge, and the credential in the project's settings";
  }

  /** The branches as they are now. All who ask during one fetch share the next. */
  async fetch(): Promise<Heads> {
    const branches = await (this.nextFetch ??= this.fetches(() => {
      this.nextFetch = undefined;
      return this.fetchBranches();
    }));
    const { url, baseBranch } = this.repository;
    const base = branches.get(baseBranch);
    if (base) return { base, branches };
    throw new Refusal(
      'FAILED_PRECONDITION',
      'NO_BASE_BRANCH',
      `${url} has no commit on a branch named ${baseBranch}; push one, then run the card again.`,
    );
  }

  /** Brings the commits of refs that are not branches, and keeps no ref of them. */
  async fetchRefs(pattern: string): Promise<void> {
    const options = { signal: this.signal };
    const { url } = this.repository;
    const listed = await this.git.run(['ls-remote', '--refs', '--', url, pattern], options);
    const input = listed.replace(/^\w+\t/gm, '');
    if (input) await this.git.run([...FETCH, '--stdin', '--', url], { ...options, input });
  }

  /** Asks for a commit by its id, unless it is here. `has` tells whether that worked. */
  async fetchCommit(commit: string): Promise<void> {
    if (await this.has(commit)) return;
    const args = ['-c', 'protocol.version=2', ...FETCH, '--', this.repository.url, commit];
    await this.git.run(args, { signal: this.signal }).catch(() => undefined);
  }

  /** Copies commits from a checkout, through a command that serves it from inside the sandbox. */
  async carry(uploadPack: string, checkout: string, commits: string[]): Promise<void> {
    const args = [...FETCH, `--upload-pack=${uploadPack}`, '--stdin', '--', checkout];
    const input = commits.join('\n');
    await this.git.run(['-c', 'protocol.version=2', ...args], { input, signal: this.signal });
  }

  /** Never by force. `allowed` is awaited at the last moment, after any wait for a turn. */
  push(commit: string, ref: string, allowed?: () => Promise<void>): Promise<void> {
    const { url } = this.repository;
    return this.pushes(async () => {
      await allowed?.();
      await this.git
        .run(['push', '--quiet', '--', url, `${commit}:${ref}`], { signal: this.signal })
        .catch((error: Error) => {
          throw new Refusal(
            'ABORTED',
            'PUSH_FAILED',
            `The push of ${ref} to ${url} failed (${error.message}); the work is kept on the runner, so let it push there and run the card again.`,
          );
        });
    });
  }

  async has(commit: string): Promise<boolean> {
    return (await this.git.resolve(commit)) === commit;
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return commit === ancestor || this.git.test(['merge-base', '--is-ancestor', ancestor, commit]);
  }

  /** Those of the commits that none of the others leads to. */
  async beyond(commits: string[], others: string[]): Promise<string[]> {
    const input = [...commits, ...others.map((other) => `^${other}`)].join('\n');
    const listed = new Set((await this.git.run(['rev-list', '--stdin'], { input })).split('\n'));
    return commits.filter((commit) => listed.has(commit));
  }

  /** A commit with the changes of both, unless they conflict. */
  async merge(ours: string, theirs: string, subject: string): Promise<string | undefined> {
    if (await this.contains(ours, theirs)) return ours;
    if (await this.contains(theirs, ours)) return theirs;
    try {
      const args = ['merge-tree', '--write-tree', '--allow-unrelated-histories', ours, theirs];
      return await this.commit(await this.git.run(args), [ours, theirs], subject);
    } catch (error) {
      if (error instanceof GitError && error.exitCode === 1) return undefined;
      throw error;
    }
  }

  /** A commit with exactly the files of a tree or of another commit. */
  commit(files: string, parents: string[], subject: string): Promise<string> {
    const args = ['commit-tree', `${files}^{tree}`, ...parents.flatMap((parent) => ['-p', parent])];
    return this.git.run(args, { input: subject });
  }

  private async fetchBranches(): Promise<Map<string, string>> {
    try {
      await this.update().catch(async (error: unknown) => {
        if (!(await this.removeLocks())) throw error;
        await this.update();
      });
    } catch (error) {
      throw new Refusal(
        'ABORTED',
        'FETCH_FAILED',
        `The runner could not fetch ${this.repository.url} (${(error as Error).message}); ${this.remedy}, then run the card again.`,
      );
    }
    // Reading what the fetch has noted costs less than starting git again.
    const noted = readFileSync(join(this.path, 'FETCH_HEAD'));
    // On a full disk git ends that note with the last block that it had, and still succeeds.
    const fetched =
      noted.length % SMALLEST_BLOCK === 0
        ? await this.git.run(['for-each-ref', `--format=${AS_NOTED}`, 'refs/heads'])
        : noted.toString();
    const heads = [...fetched.matchAll(/^(\w+)\t.*\tbranch '(\S+)' of /gm)];
    return new Map(heads.map(([, commit, branch]) => [branch, commit] as [string, string]));
  }

  private async update(): Promise<void> {
    if (!PARTS.every((part) => existsSync(join(this.path, part)))) {
      await mkdir(this.path, { recursive: true });
      await this.git.run(['init', '--quiet', '--bare', '--template=']);
    }
    const args = [...FETCH, '--write-fetch-head', '--prune', '--', this.repository.url, BRANCHES];
    await this.git.run(args, { signal: this.signal });
  }

  /** Only fetches lock anything here, and they take turns: a lock is what a killed git left. */
  private async removeLocks(): Promise<boolean> {
    const names = await readdir(this.path, { recursive: true });
    const locks = names.filter((name) => name.endsWith('.lock'));
    await Promise.all(locks.map((name) => rm(join(this.path, name))));
    return locks.length > 0;
  }
}
