import { join } from 'node:path';
import type { Job } from '#contracts/dispatcher/v1/job';
import type { Repository } from '#contracts/release/v1/repository';
import type { RunnerFolder } from '../disk/runner.folder.js';
import { type Gateway, throughOutages } from '../gateway.client.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { Checkout } from './checkout.js';
import { Mirror } from './mirror.js';
import { Worktree } from './worktree.js';

export interface Workplace {
  checkout: Checkout;
  /** Unset for a throwaway checkout. */
  worktree?: Worktree;
}

/** The runner's mirrors and worktrees, and whose turn it is on each worktree. */
export class Worktrees {
  private readonly mirrors = new Map<string, Mirror>();
  private readonly turns = new Map<string, Promise<unknown>>();

  constructor(
    private readonly folder: RunnerFolder,
    private readonly sandbox: Sandbox,
    private readonly gateway: Gateway,
    private readonly signal: AbortSignal,
  ) {}

  /** Where a job works. This touches no file. */
  workplace({ job, scratch }: { job: Job; scratch: string }, repository: Repository): Workplace {
    const mirror = this.mirror(job.project, repository);
    const path = this.pathOf(job);
    const checkout = new Checkout(path ?? join(scratch, 'checkout'), mirror, this.sandbox);
    return { checkout, worktree: path ? new Worktree(checkout, job.card) : undefined };
  }

  /** Where a project's repository was when this runner last had a job of it. */
  lastRepository(project: string): Repository | undefined {
    return this.mirrors.get(project)?.repository;
  }

  /** The dispatcher keeps live attempts apart, but a stale one may still be saving its work. */
  async inTurn<T>(job: Job, work: () => Promise<T>): Promise<T> {
    const path = this.pathOf(job);
    if (!path) return work();
    const turn = (this.turns.get(path) ?? Promise.resolve()).then(work, work);
    this.turns.set(path, turn);
    return turn.finally(() => this.turns.get(path) === turn && this.turns.delete(path));
  }

  private pathOf({ project, worktree, round, cleanup }: Job): string | undefined {
    const mayUse = cleanup !== undefined || round?.kind === 'work';
    return worktree && mayUse ? this.folder.worktree(project, worktree) : undefined;
  }

  /** The forge's credential may expire, so it is asked for anew for each command, and kept nowhere. */
  private async authorization(project: string, url: string): Promise<string | undefined> {
    const { gateway, signal } = this;
    const ask = () => gateway.forges.getGitCredential({ project }, { signal });
    const lent = await throughOutages(signal, ask);
    return lent.url === url ? lent.authorization : undefined;
  }

  private mirror(project: string, repository: Repository): Mirror {
    const authorization = (url: string) => this.authorization(project, url);
    const mirror =
      this.mirrors.get(project) ??
      new Mirror(this.folder.mirror(project), repository, authorization, this.signal);
    mirror.repository = repository;
    this.mirrors.set(project, mirror);
    return mirror;
  }
}
