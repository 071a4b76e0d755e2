import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Transaction } from '#database';

/** The advisory lock that guards writes to a project's mirror and pull requests. */
export const projectLockName = (project: string) => `project ${project}`;

const LOCK_TRIES = 100;
const LOCK_PAUSE_MS = 100;

/** Returns false, without doing the work, if the lock stays taken. */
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

/** Returns whether the project exists. If so, it cannot be removed until the transaction ends. */
export async function lockAgainstRemoval(tx: Transaction, project: string): Promise<boolean> {
  const sql = 'SELECT FROM repositories WHERE project = $1 FOR KEY SHARE';
  return (await tx.query<unknown[]>(sql, [project])).length > 0;
}
