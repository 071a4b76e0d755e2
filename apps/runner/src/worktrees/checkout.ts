import { execa } from 'execa';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { GitError } from '#git';
import { Refusal } from '#rpc';
import type { Environment } from '../sandbox/environment.js';
import { quote } from '../sandbox/quote.js';
import type { Access, Sandbox } from '../sandbox/sandbox.js';
import { BRANCH_HEAD, configOf, CREATE, PLACE, SNAPSHOT } from './checkout.scripts.js';
import type { Mirror } from './mirror.js';

const TIME_LIMIT_MS = 10 * 60_000;
const COMMIT = /^[0-9a-f]{40}$/;

/** Whatever an agent has configured, the runner's own git commands run no hook and sign nothing. */
const SETTINGS = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'commit.gpgSign=false'];

/** A checkout as an agent left it. Every commit in it has been carried to the mirror. */
export interface Snapshot {
  /** Midway is in a rebase, or in a merge whose conflict markers are still there. */
  position: 'on-branch' | 'elsewhere' | 'midway';
  head: string;
  /** A commit of the uncommitted files on top of the head, or the head if there are none. */
  files: string;
  branchHead: string;
  /** The heads of all branches and stashes. */
  others: string[];
}

/**
 * A folder with a git folder of its own, which borrows the mirror's objects. An agent can put
 * anything in there, so git touches it only from inside the sandbox.
 */
export class Checkout {
  constructor(
    readonly path: string,
    readonly mirror: Mirror,
    private readonly sandbox: Sandbox,
  ) {}

  get access(): Required<Omit<Access, 'env'>> {
    return {
      cwd: this.path,
      writable: [this.path],
      readable: [this.mirror.path],
      hidden: [this.mirror.repository.url.replace(/^file:\/\//, '')],
    };
  }

  /** Updates origin/<base>. With `to`, also replaces the files and moves onto that branch. */
  async place(base: string, to?: { branch: string; commit: string; files?: string }) {
    const isNew = mkdirSync(this.path, { recursive: true }) !== undefined;
    const { branch = '', commit = '', files = commit } = to ?? {};
    await this.run(isNew && commit && files === commit ? CREATE : PLACE, {
      base,
      branch,
      commit,
      files,
    });
  }

  /** `fallback` stands in for the head if the agent has destroyed it. */
  async snapshot(branch: string, fallback: string, subject: string): Promise<Snapshot> {
    const [position, ...commits] = await this.run(SNAPSHOT, { branch, fallback, subject });
    await this.carry(commits);
    const [head = '', files = '', branchHead = '', ...others] = commits;
    return { position: position as Snapshot['position'], head, files, branchHead, others };
  }

  /** Carries the branch's head to the mirror and returns it. Safe while an agent is at work. */
  async carryBranch(branch: string): Promise<string | undefined> {
    const [head] = await this.run(BRANCH_HEAD, { branch });
    if (head) await this.carry([head]);
    return head;
  }

  private async carry(commits: string[]): Promise<void> {
    if (!commits.every((commit) => COMMIT.test(commit))) throw this.broken('it named no commit');
    // In this version of git's protocol, a commit can be asked for without a ref.
    const access = { ...this.access, env: { GIT_PROTOCOL: 'version=2' } };
    const { prefix, env } = this.sandbox.confine(access);
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const command = ['env', '-i', ...variables, ...prefix, 'git', 'upload-pack']
      .map(quote)
      .join(' ');
    await this.mirror.carry(command, this.path, [...new Set(commits)]);
  }

  private async run(script: string, input: Environment): Promise<string[]> {
    const { prefix, cwd, env } = this.sandbox.confine({
      ...this.access,
      env: {
        ...input,
        mirror: this.mirror.path,
        base_branch: this.mirror.repository.baseBranch,
        config: configOf(this.mirror.path, this.mirror.repository.baseBranch),
        GIT_DIR: join(this.path, '.git'),
        GIT_WORK_TREE: this.path,
        GIT_CONFIG_PARAMETERS: SETTINGS.map(quote).join(' '),
      },
    });
    const [program, ...args] = [...prefix, 'sh', '-c', script];
    const result = await execa(program, args, {
      cwd,
      env,
      extendEnv: false,
      // Away from the operator's terminal, into which it could otherwise type.
      detached: true,
      stdin: 'ignore',
      timeout: TIME_LIMIT_MS,
      maxBuffer: 4 * 1024 * 1024,
      reject: false,
    });
    if (!result.failed) return result.stdout.split('\n').filter(Boolean);
    throw this.broken(new GitError(result.exitCode, '', result.stderr).message);
  }

  private broken(cause: string): Refusal {
    return new Refusal(
      'ABORTED',
      'CHECKOUT_FAILED',
      `Git failed in ${this.path} on the runner (${cause}); nothing was removed, so mend that and run the card again.`,
    );
  }
}
