import { type DataSource, type EntityManager, QueryFailedError } from 'typeorm';
import { prepared } from './pipelined.client.js';

const LOCK = prepared('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))');

/** What Postgres answers to the statements behind one that has failed. */
const IN_FAILED_TRANSACTION = '25P02';

export interface Transaction extends EntityManager {
  /** Resolves once it has committed or rolled back. */
  ended: Promise<void>;
  /** Runs when all of the work is done, as its last part. */
  beforeCommit(step: () => Promise<unknown>): void;
  /** Runs once the transaction has committed, and not at all if it rolls back. */
  afterCommit(action: () => void): void;
  /**
   * Takes a statement whose answer nobody needs before the commit, with which it then shares a
   * round trip. Later statements see what it wrote. If it fails, so does the transaction.
   * It must have been sent by `query`: TypeORM's `save` and its like would come after the commit.
   */
  defer(statement: Promise<unknown>): void;
  /** Waits for a name, and holds it to the transaction's end. All schemas share the names. */
  lock(name: string): Promise<unknown>;
}

export async function transact<T>(
  source: DataSource,
  work: (tx: Transaction) => Promise<T>,
): Promise<T> {
  const steps: (() => Promise<unknown>)[] = [];
  const actions: (() => void)[] = [];
  const deferred: Promise<PromiseSettledResult<unknown>[]>[] = [];
  let end = () => {};
  const ended = new Promise<void>((resolve) => (end = resolve));
  const extended = (tx: EntityManager): Transaction =>
    Object.assign(tx, {
      ended,
      beforeCommit: (step: () => Promise<unknown>) => void steps.push(step),
      afterCommit: (action: () => void) => void actions.push(action),
      defer: (statement: Promise<unknown>) => void deferred.push(Promise.allSettled([statement])),
      lock: (name: string) => tx.query(LOCK, [name]),
    });
  const whole = async (tx: EntityManager) => {
    const value = await work(extended(tx));
    for (const step of steps) await step();
    return value;
  };
  const [outcome] = await Promise.allSettled([source.transaction(whole)]);
  const statements = (await Promise.all(deferred)).flat();
  end();
  // Postgres answers the commit of a failed transaction with a rollback, and not with an error.
  const failure = statements.find((each) => each.status === 'rejected');
  if (outcome.status === 'rejected') {
    const isCause = failure && stateOf(failure.reason) !== IN_FAILED_TRANSACTION;
    throw isCause ? failure.reason : outcome.reason;
  }
  if (failure) throw failure.reason;
  for (const action of actions) action();
  return outcome.value;
}

/** The SQLSTATE with which Postgres has refused a statement. */
export function stateOf(error: unknown): string | undefined {
  if (!(error instanceof QueryFailedError)) return undefined;
  return (error.driverError as { code?: string }).code;
}
