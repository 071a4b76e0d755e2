import pg from 'pg';
import { DataSource, type EntityManager, type ObjectType } from 'typeorm';
import type { Logger } from '#telemetry';
import { migrate, type Migration, migrationClass } from './migrate.js';
import { SnakeCaseNaming } from './naming.js';

export interface Transaction extends EntityManager {
  /** Runs once the transaction has committed, and not at all if it rolls back. */
  afterCommit(action: () => void): void;
}

interface DatabaseOptions {
  url: string;
  schema: string;
  entities: ObjectType<unknown>[];
  migrations: Migration[];
  logger: Logger;
}

/** One service's own schema. */
export class Database {
  private constructor(
    private readonly source: DataSource,
    private readonly options: DatabaseOptions,
  ) {}

  static async open(options: DatabaseOptions): Promise<Database> {
    const { url, schema, entities, migrations, logger } = options;
    const source = await new DataSource({
      type: 'postgres',
      driver: pg,
      url,
      schema,
      entities,
      migrations: migrations.map(migrationClass),
      namingStrategy: new SnakeCaseNaming(),
      applicationName: `yardmaster-${schema}`,
      installExtensions: false,
      poolSize: 10,
      poolErrorHandler: (err: unknown) => logger.debug({ err }, 'An idle connection was lost'),
      extra: { options: `-c search_path=${schema}` },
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

  /** For reads, and writes of one statement. */
  get manager(): EntityManager {
    return this.source.manager;
  }

  async transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    const actions: (() => void)[] = [];
    const afterCommit = (action: () => void) => void actions.push(action);
    const result = await this.source.transaction((tx) => work(Object.assign(tx, { afterCommit })));
    for (const action of actions) action();
    return result;
  }

  /**
   * Does work that must not run twice at once on any replica, or returns false if another is at
   * it. The lock has a connection of its own, so long work takes none from the pool. The signal
   * is aborted if that connection, and with it the lock, is lost.
   */
  async exclusively(name: string, work: (signal: AbortSignal) => Promise<void>): Promise<boolean> {
    const client = new pg.Client(this.options.url);
    const lost = new AbortController();
    client.on('error', (error) => lost.abort(error));
    await client.connect();
    try {
      const { rows } = await client.query<{ locked: boolean }>(
        'SELECT pg_try_advisory_lock(hashtextextended($1, 0)) AS locked',
        [`${this.options.schema} ${name}`],
      );
      if (!rows[0]?.locked) return false;
      await work(lost.signal);
      return true;
    } finally {
      await client.end();
    }
  }

  close(): Promise<void> {
    return this.source.destroy();
  }
}
