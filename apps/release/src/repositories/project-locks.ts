import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Transaction } from '#database';

/** The lock that whoever writes to a project's mirror or pull requests holds. */
export const projectLockName = (project: string) => `project ${project}`;

const LOCK_TRIES = 100;
const LOCK_PAUSE_MS = 100;

/** If the lock stays taken, the work is left undone, and the answer is false. */
export async function withProjectLock(
  database: Database,
  project: string,
  work: (lost: AbortSignal) => Promise<void>,
): Promise<boolean> {
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    if (await database.exclusively(projectLockName(project), work)) return true;
    await sleep(LOCK_PAUSE_MS);
  }
  return false;
}

const SHARE_LOCK = 'SELECT FROM repositories WHERE project = $1 FOR KEY SHARE';

/** Whether the project is there. If so, it cannot be removed before the transaction has ended. */
export async function lockAgainstRemoval(tx: Transaction, project: string): Promise<boolean> {
  return (await tx.query<unknown[]>(SHARE_LOCK, [project])).length > 0;
}
