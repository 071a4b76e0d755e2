import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { Git, needsPacking, type Remote } from '#git';

export const FETCH = [
  ...['-c', 'protocol.version=2', 'fetch', '--quiet'],
  ...['--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'],
];

const BRANCHES_AND_TAGS = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];

/** If one of these is missing, git looks further up for a repository, and fetches into that. */
const PARTS = ['HEAD', 'objects', 'refs'];

/** This is far more moves of a branch than happen while one card is open. */
const MOST_FORMER_TIPS = 1000;

/**
 * The runner's copy of a project's or a submodule's repository. Checkouts borrow its objects, so
 * packing keeps every one of them, whether or not a ref still leads there.
 */
export class Mirror {
  /** The commits that are known to keep no file in Git LFS. */
  readonly withoutLfs = new Set<string>();
  private readonly fetches = pLimit(1);
  private nextFetch?: Promise<Map<string, string>>;
  private packing?: Promise<void>;
  /** FETCH_HEAD lists every ref that a fetch saw, so while it stays the same the branches do. */
  private last?: { fetched: string; branches: [string, string][] };

  constructor(
    readonly path: string,
    public remote: Remote,
    readonly signal: AbortSignal,
    private readonly onPackingError: (error: unknown) => void,
  ) {}

  get git(): Git {
    return new Git(this.path, this.remote);
  }

  /** Fetches, and returns the branches. All callers during one fetch share the next one. */
  fetch(): Promise<Map<string, string>> {
    return (this.nextFetch ??= this.fetches(async () => {
      this.nextFetch = undefined;
      await this.update().catch(async (error: unknown) => {
        if (!(await this.removeLocks())) throw error;
        await this.update();
      });
      const fetched = await readFile(join(this.path, 'FETCH_HEAD'), 'utf8');
      if (fetched === this.last?.fetched) return new Map(this.last.branches);
      const format = '--format=%(refname:lstrip=2) %(objectname)';
      const listed = await this.git.run(['for-each-ref', format, 'refs/heads']);
      const branches = listed.split('\n').map((line) => line.split(' ') as [string, string]);
      // On a full disk git cuts FETCH_HEAD short, and still succeeds.
      const whole = branches.every(([name]) => fetched.includes(`\tbranch '${name}' of `));
      this.last = whole ? { fetched, branches } : undefined;
      this.packing ??= this.pack().finally(() => (this.packing = undefined));
      return new Map(branches);
    }));
  }

  /** Brings the commits of refs that are not branches, and keeps no ref of them. */
  async fetchRefs(pattern: string): Promise<void> {
    const options = { signal: this.signal };
    const { url } = this.remote;
    const listed = await this.git.run(['ls-remote', '--refs', '--', url, pattern], options);
    const input = listed.replace(/^\w+\t/gm, '');
    if (input) await this.git.run([...FETCH, '--stdin', '--', url], { ...options, input });
  }

  /** Asks for a commit by its id, unless it is here. Returns whether it is here now. */
  async fetchCommit(commit: string): Promise<boolean> {
    if (await this.has(commit)) return true;
    const args = [...FETCH, '--', this.remote.url, `${commit}:refs/fetched/${commit}`];
    await this.fetches(() => this.git.run(args, { signal: this.signal })).catch(() => undefined);
    return this.has(commit);
  }

  async has(commit: string): Promise<boolean> {
    return existsSync(this.path) && (await this.git.resolve(commit)) === commit;
  }

  /** Records the repository's default branch as `yardmaster.defaultBranch` in the mirror's settings. */
  async recordDefaultBranch(): Promise<void> {
    const args = ['ls-remote', '--symref', '--', this.remote.url, 'HEAD'];
    const listed = await this.git.run(args, { signal: this.signal });
    const branch = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listed)?.[1];
    if (!branch) return;
    await this.fetches(() => this.git.run(['config', 'yardmaster.defaultBranch', branch]));
  }

  async detachHead(commit: string): Promise<void> {
    await this.fetches(() => this.git.run(['update-ref', '--no-deref', 'HEAD', commit]));
  }

  /** The commits that a branch pointed to at earlier fetches. */
  async formerTips(branch: string): Promise<string[]> {
    const args = ['rev-list', '--walk-reflogs', `--max-count=${MOST_FORMER_TIPS}`];
    return (await this.git.run([...args, `refs/heads/${branch}`, '--']))
      .split('\n')
      .filter(Boolean);
  }

  private async update(): Promise<void> {
    const { git, path, remote, signal } = this;
    if (!PARTS.every((part) => existsSync(join(path, part)))) {
      await mkdir(path, { recursive: true });
      await git.run(['init', '--quiet', '--bare', '--template=']);
    }
    const args = ['-c', 'core.logAllRefUpdates=true', ...FETCH, '--prune', '--write-fetch-head'];
    await git.run([...args, '--', remote.url, ...BRANCHES_AND_TAGS], { signal });
  }

  /** Git reads and fetches safely beside a repack, so no job waits for this. */
  private async pack(): Promise<void> {
    try {
      if (!(await needsPacking(this.git))) return;
      const args = ['repack', '-a', '-d', '-n', '--keep-unreachable', '--no-write-bitmap-index'];
      await this.git.run([...args, '--quiet'], { signal: this.signal });
    } catch (error) {
      if (!this.signal.aborted) this.onPackingError(error);
    }
  }

  /** Only fetches lock anything here, and they run one at a time, so any lock is from a killed git. */
  private async removeLocks(): Promise<boolean> {
    const names = await readdir(this.path, { recursive: true });
    const locks = names.filter((name) => name.endsWith('.lock'));
    await Promise.all(locks.map((name) => rm(join(this.path, name))));
    return locks.length > 0;
  }
}
