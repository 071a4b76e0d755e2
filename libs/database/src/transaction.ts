import type { DataSource, EntityManager } from 'typeorm';

export interface Transaction extends EntityManager {
  /** Runs once the transaction has committed, and not at all if it rolls back. */
  afterCommit(action: () => void): void;
  /**
   * Takes a statement whose answer nobody needs before the commit, with which it then shares a
   * round trip. Later statements see what it wrote. If it fails, so does the transaction.
   */
  defer(statement: Promise<unknown>): void;
}

export async function transact<T>(
  source: DataSource,
  work: (tx: Transaction) => Promise<T>,
): Promise<T> {
  const actions: (() => void)[] = [];
  const deferred: Promise<unknown>[] = [];
  const failures: unknown[] = [];
  const additions = {
    afterCommit: (action: () => void) => void actions.push(action),
    defer(statement: Promise<unknown>) {
      deferred.push(statement.catch((error: unknown) => failures.push(error)));
    },
  };
  const [outcome] = await Promise.allSettled([
    source.transaction((tx) => work(Object.assign(tx, additions))),
  ]);
  await Promise.all(deferred);
  // Postgres answers the commit of a failed transaction with a rollback, and not with an error.
  if (failures.length > 0) throw failures[0];
  if (outcome.status === 'rejected') throw outcome.reason;
  for (const action of actions) action();
  return outcome.value;
}
