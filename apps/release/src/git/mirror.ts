import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Committer, DEFAULT_COMMITTER, Git, type Remote } from '#git';
import { ANSWER_WITHIN_MS, listRemote } from './remote-refs.js';

/** Names the git folder. Otherwise git would search the parent folders of a deleted mirror. */
class BareGit extends Git {
  override run(...[args, options]: Parameters<Git['run']>): Promise<string> {
    return super.run(['--git-dir=.', ...args], options);
  }
}

/** A bare copy of the branches that matter. It holds nothing that cannot be fetched again. */
export class Mirror {
  readonly git: Git;
  readonly url: string;

  constructor(
    folder: string,
    private readonly remote: Remote,
    /** Returns the identity for commits that are written in the mirror. */
    readonly committer = (): Promise<Committer> => Promise.resolve(DEFAULT_COMMITTER),
    private readonly onFetch?: () => void,
  ) {
    this.git = new BareGit(folder, remote);
    this.url = remote.url;
  }

  /**
   * Fetches the branches, and returns the tips of those that exist. If none has moved, this costs
   * one request to the repository. The caller holds the project's lock.
   */
  async refresh(branches: string[], signal: AbortSignal): Promise<Map<string, string>> {
    const known = await this.tips().catch(() => this.create());
    const remote = await listRemote(this.git, this.url, { branchesOnly: true, signal });
    const present = [...new Set(branches)].filter((branch) => remote.branches.has(branch));
    const moved = present.filter((branch) => known.get(branch) !== remote.branches.get(branch));
    // Git cannot hold `release/1` beside a `release` that the repository has since deleted.
    for (const gone of [...known.keys()].filter((name) => !remote.branches.has(name))) {
      const clashes = (name: string) => name.startsWith(`${gone}/`) || gone.startsWith(`${name}/`);
      if (moved.some(clashes)) await this.forget(gone);
    }
    const refs = moved.map((name) => `refs/heads/${name}`);
    if (refs.length > 0) await this.fetchRefs(refs, signal);
    const tips = refs.length > 0 ? await this.tips() : known;
    return new Map(present.map((branch) => [branch, tips.get(branch) ?? '']));
  }

  /** Records a push, which saves fetching it. If this fails, the next refresh fetches it. */
  async notePushed(branch: string, commit: string): Promise<void> {
    await this.git.run(['update-ref', `refs/heads/${branch}`, commit]).catch(() => undefined);
  }

  async forget(branch: string): Promise<void> {
    await this.git.run(['update-ref', '-d', `refs/heads/${branch}`]);
  }

  /** Returns the local tips. Asking for the type makes this fail if a commit is missing. */
  async tips(): Promise<Map<string, string>> {
    const format = '--format=%(objecttype) %(objectname) %(refname:lstrip=2)';
    const listed = await this.git.run(['for-each-ref', format, 'refs/heads']);
    const lines = [...listed.matchAll(/^commit (\w+) (.+)$/gm)];
    return new Map(lines.map(([, commit = '', branch = '']) => [branch, commit]));
  }

  private async create(): Promise<Map<string, string>> {
    await rm(this.git.folder, { recursive: true, force: true });
    await mkdir(this.git.folder, { recursive: true, mode: 0o700 });
    await this.git.run(['init', '--bare', '--template=']);
    return new Map();
  }

  /** Lists the remote's refs that match. This needs neither the local copy nor the lock. */
  async listRefs(pattern: string): Promise<Map<string, string>> {
    const args = ['ls-remote', '--refs', '--', this.url, pattern];
    const listed = await new Git('/', this.remote).run(args, { timeoutMs: ANSWER_WITHIN_MS });
    const lines = [...listed.matchAll(/^(\w+)\t(.+)$/gm)];
    return new Map(lines.map(([, commit = '', ref = '']) => [ref, commit]));
  }

  /** Takes whole names or patterns. The caller holds the project's lock. */
  async fetchRefs(refs: string[], signal: AbortSignal): Promise<void> {
    const input = refs.map((ref) => `+${ref}:${ref}\n`).join('');
    const only = ['--no-tags', '--no-recurse-submodules', '--no-write-fetch-head'];
    const options = [...only, '--update-shallow', '--stdin'];
    const fetch = () => this.git.run(['fetch', ...options, '--', this.url], { input, signal });
    await fetch().catch(async () => {
      await this.removeLocks();
      await fetch();
    });
    this.onFetch?.();
  }

  /** Nobody else writes here, so any lock file was left by a git that was killed. */
  private async removeLocks(): Promise<void> {
    for (const path of await readdir(this.git.folder, { recursive: true })) {
      if (path.endsWith('.lock')) await rm(join(this.git.folder, path), { force: true });
    }
  }
}
