import type pg from 'pg';
import { type EntityManager, QueryFailedError } from 'typeorm';

const names = new Map<string, string>();

/**
 * Runs a prepared statement, which Postgres parses and plans once for each connection, and returns
 * its rows. Use it for SQL that every round runs. The text must be one of a fixed few, must have one
 * good plan whatever its values are, and must name the columns that it returns: a `*` would fail
 * once a newer replica has added a column. In a transaction, statements that are started together
 * run in that order.
 */
export async function queryPrepared<T>(db: EntityManager, text: string, values: unknown[] = []) {
  const runner = db.queryRunner ?? db.dataSource.createQueryRunner();
  if (runner.isReleased) throw new Error('The transaction of this statement is over.');
  try {
    const client = (await runner.connect()) as pg.Client;
    // Statements that are started together leave in one packet, since each packet wakes Postgres.
    const { stream } = client.connection;
    stream.cork();
    process.nextTick(() => stream.uncork());
    if (!names.has(text)) names.set(text, `s${names.size}`);
    return (await client.query({ name: names.get(text), text }, values)).rows as T[];
  } catch (error) {
    throw new QueryFailedError(text, values, error as Error);
  } finally {
    if (!db.queryRunner) await runner.release();
  }
}

/** SQL for a list in a prepared statement. Postgres would plan anew each time if it saw its length. */
export const textList = (parameter: string) => `(SELECT ${parameter}::text[])::text[]`;
