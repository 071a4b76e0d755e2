import { AsyncLocalStorage } from 'node:async_hooks';
import pg from 'pg';
import { DataSource, type EntityManager, type ObjectType } from 'typeorm';
import type { Logger } from '#telemetry';
import { SnakeCaseNaming } from './mapping.js';
import { migrate, type Migration, migrationClass } from './migrate.js';
import { transact, type Transaction } from './transaction.js';

/** An idle lock connection is kept this long, so that frequent work need not connect each time. */
const IDLE_LOCK_CONNECTION_MS = 5000;

interface DatabaseOptions {
  url: string;
  poolSize: number;
  /** How long a transaction may hear nothing from this process before Postgres ends it. */
  silenceMs: number;
  schema: string;
  entities: ObjectType<unknown>[];
  migrations: Migration[];
  logger: Logger;
}

/** The options of every connection, in the pool or not. */
export function connectionOf({
  url,
  schema,
}: Pick<DatabaseOptions, 'url' | 'schema'>): pg.ClientConfig {
  const address = new URL(url);
  const { searchParams } = address;
  // Gives `sslmode` the meaning that it has for psql and pg_dump.
  searchParams.set('uselibpqcompat', 'true');
  searchParams.set(
    'options',
    `${searchParams.get('options') ?? ''} -c search_path=${schema}`.trim(),
  );
  return {
    connectionString: address.href,
    application_name: `yardmaster-${schema}`,
    // A connection that only holds a lock would otherwise never learn that its server has vanished.
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  };
}

/** One service's own schema. */
export class Database {
  private readonly lastSteps = new AsyncLocalStorage<{
    step?: (tx: Transaction) => Promise<void>;
  }>();
  private stepsInUse = 0;
  /**
   * The connections that hold advisory locks. This pool has no limit, since a holder may keep its
   * lock for good; the callers bound their work.
   */
  private readonly lockPool: pg.Pool;

  private constructor(
    private readonly source: DataSource,
    private readonly options: DatabaseOptions,
  ) {
    const idleTimeoutMillis = IDLE_LOCK_CONNECTION_MS;
    this.lockPool = new pg.Pool({ ...connectionOf(options), max: Infinity, idleTimeoutMillis });
    this.lockPool.on('error', (err) =>
      options.logger.debug({ err }, 'An idle connection was lost'),
    );
  }

  static async open(options: DatabaseOptions): Promise<Database> {
    const { poolSize, silenceMs, schema, entities, migrations, logger } = options;
    const source = await new DataSource({
      type: 'postgres',
      driver: pg,
      schema,
      entities,
      migrations: migrations.map(migrationClass),
      namingStrategy: new SnakeCaseNaming(),
      installExtensions: false,
      poolSize,
      poolErrorHandler: (err: unknown) => logger.debug({ err }, 'An idle connection was lost'),
      extra: {
        ...connectionOf(options),
        // Without this, pg deprecates a `Promise.all` of queries on one connection.
        pipeline: true,
        // A connection keeps a plan for each prepared statement, and drops them only when it closes.
        maxLifetimeSeconds: 15 * 60,
        // A replica that hangs would otherwise hold up the others for as long as it holds a row.
        onConnect: (client: pg.Client) =>
          client.query(`SET idle_in_transaction_session_timeout = ${silenceMs}`),
      },
    }).initialize();
    try {
      await migrate(source, schema);
    } catch (error) {
      await source.destroy();
      throw error;
    }
    return new Database(source, options);
  }

  /** Whether the server answers now. */
  answers(): Promise<boolean> {
    return this.source.query('SELECT 1').then(
      () => true,
      () => false,
    );
  }

  /** Use this for reads, and for writes of one statement. */
  get manager(): EntityManager {
    return this.source.manager;
  }

  transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    return transact(this.source, async (tx) => {
      const outcome = await work(tx);
      await this.lastSteps.getStore()?.step?.(tx);
      return outcome;
    });
  }

  /** Runs reads that must agree with one another on one snapshot of the database. */
  snapshot<T>(read: (db: EntityManager) => Promise<T>): Promise<T> {
    return this.source.transaction('REPEATABLE READ', read);
  }

  /** Adds a last step to each transaction that `work` makes. A step that throws rolls it back. */
  async beforeEachCommit<T>(step: (tx: Transaction) => Promise<void>, work: () => Promise<T>) {
    const store: { step?: typeof step } = { step };
    this.stepsInUse += 1;
    try {
      return await this.lastSteps.run(store, work);
    } finally {
      // Transactions that the work has started in the background do not get the step from here on.
      delete store.step;
      // Before Node 24, a storage that is enabled slows every promise in the process.
      if (--this.stepsInUse === 0) this.lastSteps.disable();
    }
  }

  /**
   * Does work under an advisory lock, so that it never runs twice at once on any replica. Returns
   * false if the lock is taken. The lock has a connection of its own, so long work takes none from
   * the queries. The signal is aborted if that connection, and with it the lock, is lost.
   */
  async exclusively(name: string, work: (signal: AbortSignal) => Promise<void>): Promise<boolean> {
    const client = await this.lockPool.connect();
    const lost = new AbortController();
    const onError = (error: Error) => lost.abort(error);
    client.on('error', onError);
    try {
      const { rows } = await client.query<{ locked: boolean }>(
        'SELECT pg_try_advisory_lock(hashtextextended($1, 0)) AS locked',
        [`${this.options.schema} ${name}`],
      );
      if (!rows[0]?.locked) return false;
      await work(lost.signal);
      return true;
    } finally {
      // A connection that may still hold the lock is closed, which frees it too.
      const failure = await client.query('SELECT pg_advisory_unlock_all()').then(
        () => undefined,
        (error: Error) => error,
      );
      client.off('error', onError);
      client.release(failure);
    }
  }

  close(): Promise<void> {
    // This is not awaited, because work that still holds a lock would hold up the shutdown.
    this.lockPool.end().catch(() => undefined);
    return this.source.destroy();
  }
}
