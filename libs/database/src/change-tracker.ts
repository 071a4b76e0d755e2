import { isDeepStrictEqual } from 'node:util';
import type { EntityMetadata, ObjectLiteral } from 'typeorm';
import { queryPrepared } from './prepared.js';
import type { Transaction } from './transaction.js';

type Column = EntityMetadata['columns'][number];

/**
 * Writes only the columns of a row that have changed since it was read. Every change to a card or a job
 * passes here under a lock, so the SQL is prepared, and not left to TypeORM's query builder.
 */
export class ChangeTracker {
  private readonly stored = new WeakMap<ObjectLiteral, unknown[]>();

  constructor(private readonly tx: Transaction) {}

  track(row: ObjectLiteral): void {
    const values = this.tableOf(row).columns.map((column) => serialized(row[column.propertyName]));
    this.stored.set(row, values);
  }

  /** Updates a tracked row, or inserts any other. Returns whether anything was written. */
  async save(row: ObjectLiteral): Promise<boolean> {
    const stored = this.stored.get(row);
    const changed = this.tableOf(row).columns.filter(({ propertyName: name }, at) =>
      stored ? !isAsBefore(row[name], stored[at]) : row[name] !== undefined,
    );
    if (changed.length === 0) return false;
    await this.write(row, changed, stored !== undefined);
    this.track(row);
    return true;
  }

  /** The row gets its key from the statement, since Postgres generates some keys. */
  private async write(row: ObjectLiteral, columns: Column[], exists: boolean): Promise<void> {
    const { tableName, primaryColumns } = this.tableOf(row);
    const [{ propertyName: key }] = primaryColumns as [Column];
    const names = columns.map(({ databaseName }) => `"${databaseName}"`).join(', ');
    const places = columns.map((_, at) => `$${at + 1}`).join(', ');
    const values = columns.map((column): unknown =>
      this.tx.dataSource.driver.preparePersistentValue(row[column.propertyName] ?? null, column),
    );
    if (exists) values.push(row[key]);
    const sql = exists
      ? `UPDATE ${tableName} SET (${names}) = ROW (${places}) WHERE ${key} = $${values.length}`
      : `INSERT INTO ${tableName} (${names}) VALUES (${places}) RETURNING ${key}`;
    Object.assign(row, ...(await queryPrepared<object>(this.tx, sql, values)));
  }

  private tableOf(row: ObjectLiteral): EntityMetadata {
    return this.tx.dataSource.getMetadata(row.constructor);
  }
}

const isObject = (value: unknown) => typeof value === 'object' && value !== null;

/** Serializes a value as it would be stored, so that an unset key equals a missing one. */
function serialized(value: unknown): unknown {
  return isObject(value) ? JSON.stringify(value) : (value ?? null);
}

function isAsBefore(value: unknown, before: unknown): boolean {
  const now = serialized(value);
  if (now === before) return true;
  // Postgres gives an object's keys back in an order of its own.
  const parsed = (text: unknown): unknown => JSON.parse(text as string);
  return isObject(value) && before !== null && isDeepStrictEqual(parsed(now), parsed(before));
}
