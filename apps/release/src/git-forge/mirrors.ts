import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '#database';
import { type Forges, remoteOf } from '../forges/forges.js';
import type { RepositoryRow } from '../repositories/repository.entity.js';
import { Mirror } from './mirror.js';

/** The lock that whoever writes to a project's mirror or pull requests holds. */
export const lockOf = (project: string) => `project ${project}`;

const LOCK_TRIES = 100;
const LOCK_PAUSE_MS = 100;

/** For a reader that finds commits missing. If the lock stays taken, the work is left undone. */
export async function whenUnlocked(
  database: Database,
  project: string,
  work: (lost: AbortSignal) => Promise<void>,
): Promise<void> {
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    if (await database.exclusively(lockOf(project), work)) return;
    await sleep(LOCK_PAUSE_MS);
  }
}

export class Mirrors {
  constructor(
    private readonly folder: string,
    private readonly forges: Forges,
  ) {}

  /** A command of the mirror's that reaches the repository may also throw a ForgeError. */
  of(repository: RepositoryRow): Mirror {
    const remote = remoteOf(repository.url, () => this.forges.of(repository));
    return new Mirror(join(this.folder, `${encodeURIComponent(repository.project)}.git`), remote);
  }
}
