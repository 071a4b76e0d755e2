import { type DataSource, type EntityManager, QueryFailedError } from 'typeorm';
import { queryPrepared } from './prepared.js';

/** Every write is awaited where it is made, with TypeORM's methods or with `query`. */
export interface Transaction extends EntityManager {
  /** Adds a statement that is sent after the work, together with the others added and in order. */
  beforeCommit(step: () => Promise<unknown>): void;
  /**
   * Adds an action that runs once the transaction has committed, and not at all if it rolls back.
   * Its type refuses a promise, so that a write cannot be put here.
   */
  afterCommit(action: () => void | undefined): void;
  /** Takes the advisory lock of this name until the transaction ends. All schemas share the names. */
  lock(name: string): Promise<unknown>;
  /** Takes the same lock for reading: it waits for a holder of `lock`, but not for other readers. */
  lockShared(name: string): Promise<unknown>;
}

export async function transact<T>(
  source: DataSource,
  work: (tx: Transaction) => Promise<T>,
): Promise<T> {
  const steps: (() => Promise<unknown>)[] = [];
  const actions: (() => void)[] = [];
  const result = await source.transaction(async (manager) => {
    const lockWith = (take: string) => (name: string) =>
      queryPrepared(manager, `SELECT ${take}(hashtextextended($1, 0))`, [name]);
    const tx: Transaction = Object.assign(manager, {
      beforeCommit: (step: () => Promise<unknown>) => void steps.push(step),
      afterCommit: (action: () => void) => void actions.push(action),
      lock: lockWith('pg_advisory_xact_lock'),
      lockShared: lockWith('pg_advisory_xact_lock_shared'),
    });
    const value = await work(tx);
    await Promise.all(steps.map((step) => step()));
    return value;
  });
  for (const action of actions) action();
  return result;
}

/** The SQLSTATE with which Postgres has refused a statement. */
export function sqlStateOf(error: unknown): string | undefined {
  if (!(error instanceof QueryFailedError)) return undefined;
  return (error.driverError as { code?: string }).code;
}
