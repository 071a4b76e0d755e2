import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '#database';
import { type Forges, remoteOf } from '../forges/forges.js';
import type { Committers } from '../identity/committers.js';
import type { RepositoryRow } from '../repositories/repository.entity.js';
import { Mirror } from './mirror.js';

/** The lock that whoever writes to a project's mirror or pull requests holds. */
export const lockOf = (project: string) => `project ${project}`;

const LOCK_TRIES = 100;
const LOCK_PAUSE_MS = 100;

/** If the lock stays taken, the work is left undone, and the answer is false. */
export async function whenUnlocked(
  database: Database,
  project: string,
  work: (lost: AbortSignal) => Promise<void>,
): Promise<boolean> {
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    if (await database.exclusively(lockOf(project), work)) return true;
    await sleep(LOCK_PAUSE_MS);
  }
  return false;
}

/** This replica's mirrors. Each is named by its repository's id, which no later project gets. */
export class Mirrors {
  /** Hears of each fetch. */
  onFetch: (repository: RepositoryRow) => void = () => undefined;

  constructor(
    private readonly folder: string,
    private readonly forges: Forges,
    private readonly committers: Committers,
  ) {}

  /** A command of the mirror's that reaches the repository may also throw a ForgeError. */
  of(repository: RepositoryRow): Mirror {
    const remote = remoteOf(repository.url, () => this.forges.of(repository));
    const committer = () => this.committers.of(repository);
    return new Mirror(this.pathOf(repository.id), remote, committer, () =>
      this.onFetch(repository),
    );
  }

  async ids(): Promise<string[]> {
    const names = await readdir(this.folder).catch(() => []);
    return names.flatMap((name) => /^(.+)\.git$/.exec(name)?.[1] ?? []);
  }

  /** The forge through which it fetched goes too, since that holds the credential. */
  remove(id: string): Promise<void> {
    this.forges.forget(id);
    return rm(this.pathOf(id), { recursive: true, force: true, maxRetries: 3 });
  }

  private pathOf(id: string): string {
    return join(this.folder, `${encodeURIComponent(id)}.git`);
  }
}
