import { type DataSource, type MigrationInterface, MigrationExecutor } from 'typeorm';
import { transact } from './transaction.js';

/** A released migration is never edited. There is no way down: restore a backup instead. */
export interface Migration {
  /** The name ends in the time of writing in milliseconds, which orders it: `Cards1798675200000`. */
  name: string;
  sql: string;
}

export function migrationClass({ name, sql }: Migration): new () => MigrationInterface {
  return class implements MigrationInterface {
    name = name;
    up: MigrationInterface['up'] = (runner) => runner.query(sql);
    down = () => Promise.reject(new Error('Migrations are not undone; restore a backup.'));
  };
}

/**
 * Runs all pending migrations in one transaction under an advisory lock, so that replicas may start
 * together.
 */
export function migrate(source: DataSource, schema: string): Promise<void> {
  return transact(source, async (tx) => {
    await tx.lock(`migrate ${schema}`);
    // Even IF NOT EXISTS needs the right to create schemas, which the owner of an existing one may
    // lack.
    const made = await tx.query<unknown[]>('SELECT FROM pg_namespace WHERE nspname = $1', [schema]);
    if (made.length === 0) await tx.query(`CREATE SCHEMA ${source.driver.escape(schema)}`);
    await new MigrationExecutor(source, tx.queryRunner).executePendingMigrations();
  });
}
