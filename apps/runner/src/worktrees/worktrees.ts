import { join } from 'node:path';
import type { Job } from '#contracts/dispatcher/v1/job';
import type { Repository } from '#contracts/release/v1/repository';
import { Checkout } from '../checkouts/checkout.js';
import { claimProjectFolder } from '../disk/project.folder.js';
import { segment } from '../disk/runner.folder.js';
import { Origin, type OriginServices } from '../repositories/origin.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { Worktree } from './worktree.js';

export interface Workplace {
  checkout: Checkout;
  /** Unset for a throwaway checkout. */
  worktree?: Worktree;
}

/** The runner's repositories and worktrees, and whose turn it is on each worktree. */
export class Worktrees {
  private readonly origins = new Map<string, Origin>();
  private readonly turns = new Map<string, Promise<unknown>>();

  constructor(
    private readonly sandbox: Sandbox,
    private readonly services: OriginServices,
  ) {}

  /** Where a job works. */
  workplace({ job, scratch }: { job: Job; scratch: string }, repository: Repository): Workplace {
    const { folder } = this.services;
    const origin = this.origin({ ...repository, project: job.project });
    const name = worktreeOf(job);
    const state = name ? folder.worktreeState(job.project, name) : scratch;
    const path = name ? folder.worktree(job.project, name) : join(scratch, 'checkout');
    const home =
      job.round || name
        ? join(folder.agentHomes(job.project, job.card), segment(job.round?.kind ?? 'work'))
        : join(scratch, 'home');
    const checkout = new Checkout(path, join(state, 'git-config'), home, origin, this.sandbox);
    if (!name) return { checkout };
    return { checkout, worktree: new Worktree(checkout, job.card, { state, kept: folder.kept }) };
  }

  /** The dispatcher keeps live attempts apart, but a stale one may still be saving its work. */
  async inTurn<T>(job: Job, work: () => Promise<T>): Promise<T> {
    const name = worktreeOf(job);
    if (!name) return work();
    const key = `${job.project}/${name}`;
    const turn = (this.turns.get(key) ?? Promise.resolve()).then(work, work);
    this.turns.set(key, turn);
    return turn.finally(() => this.turns.get(key) === turn && this.turns.delete(key));
  }

  private origin(repository: Repository): Origin {
    claimProjectFolder(this.services.folder, repository);
    const origin = this.origins.get(repository.project) ?? new Origin(repository, this.services);
    origin.repository = repository;
    this.origins.set(repository.project, origin);
    return origin;
  }
}

function worktreeOf({ worktree, round, cleanup }: Job): string | undefined {
  return cleanup !== undefined || round?.kind === 'work' ? worktree : undefined;
}
