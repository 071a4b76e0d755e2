import { join } from 'node:path';
import type { Repository } from '#contracts/release/v1/repository';
import { Checkout } from '../checkouts/checkout.js';
import { claimProjectFolder } from '../disk/project-folder.js';
import { segment } from '../disk/runner-folder.js';
import { Origin, type OriginServices } from '../repositories/origin.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { Worktree } from './worktree.js';

export interface WorkspaceChoice {
  /** The card's worktree, if the job works there. Otherwise the job gets a throwaway checkout. */
  worktree?: string;
  /** Names a HOME that lasts as long as the card's files. With a worktree, the default is "work". */
  home?: string;
}

export interface Workspace {
  checkout: Checkout;
  /** This is unset for a throwaway checkout. */
  worktree?: Worktree;
}

/** The runner's repositories and worktrees, with a lock for each worktree. */
export class Worktrees {
  private readonly origins = new Map<string, Origin>();
  private readonly locks = new Map<string, Promise<unknown>>();

  constructor(
    private readonly sandbox: Sandbox,
    private readonly services: OriginServices,
  ) {}

  /** Where a job works. What does not outlast the job goes in the folder `scratch`. */
  workspace(
    job: WorkspaceChoice & Record<'project' | 'card' | 'scratch', string>,
    repository: Repository,
  ): Workspace {
    const { project, card, scratch, worktree: name, home: homeName = name && 'work' } = job;
    const { folder } = this.services;
    const origin = this.origin({ ...repository, project });
    const state = name ? folder.worktreeState(project, name) : scratch;
    const path = name ? folder.worktree(project, name) : join(scratch, 'checkout');
    const home = homeName
      ? join(folder.agentHomes(project, card), segment(homeName))
      : join(scratch, 'home');
    const checkout = new Checkout(path, join(state, 'git-config'), home, origin, this.sandbox);
    if (!name) return { checkout };
    return { checkout, worktree: new Worktree(checkout, card, { state, kept: folder.kept }) };
  }

  /** Locks a worktree. The dispatcher keeps live attempts apart, but a fenced one may still be saving. */
  async withLock<T>(project: string, name: string | undefined, work: () => Promise<T>): Promise<T> {
    if (!name) return work();
    const key = `${project}/${name}`;
    const lock = (this.locks.get(key) ?? Promise.resolve()).then(work, work);
    this.locks.set(key, lock);
    return lock.finally(() => this.locks.get(key) === lock && this.locks.delete(key));
  }

  private origin(repository: Repository): Origin {
    claimProjectFolder(this.services.folder, repository);
    const origin = this.origins.get(repository.project) ?? new Origin(repository, this.services);
    origin.update(repository);
    this.origins.set(repository.project, origin);
    return origin;
  }
}
