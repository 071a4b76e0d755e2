import type { EntityManager, EntityMetadata, ObjectLiteral } from 'typeorm';
import { prepared } from './pipelined.client.js';
import type { Transaction } from './transaction.js';

// Reads and writes entities on hot paths, where TypeORM's query builder would cost more than the
// statement that it builds. Each is prepared, and each write is deferred.

type Entity<T> = new () => T;
type Column = EntityMetadata['columns'][number];

const selections = new WeakMap<EntityMetadata, string>();

/** `rest` is what follows the table's name, such as `WHERE id = $1`. */
export async function selectRows<T extends ObjectLiteral>(
  db: EntityManager,
  entity: Entity<T>,
  rest: string,
  values: unknown[],
): Promise<T[]> {
  const metadata = db.dataSource.getMetadata(entity);
  const rows = await db.query<ObjectLiteral[]>(prepared(`${selection(metadata)} ${rest}`), values);
  const transformed = metadata.columns.filter(({ transformer }) => transformer);
  return rows.map((row) => {
    for (const column of transformed) {
      const name = column.propertyName;
      row[name] = db.dataSource.driver.prepareHydratedValue(row[name], column) as unknown;
    }
    return Object.assign(new entity(), row);
  });
}

/** A field that is unset gets its column's default. One that is generated is set on the row. */
export function insertRow<T extends ObjectLiteral>(tx: Transaction, entity: Entity<T>, row: T) {
  const { generatedColumns } = tx.dataSource.getMetadata(entity);
  const { sql, values } = insertion(tx, entity, row);
  const generated = generatedColumns.map(aliased).join(', ');
  const returning = generated && `RETURNING ${generated}`;
  const written = tx.query<ObjectLiteral[]>(prepared(`${sql} ${returning}`), values);
  tx.defer(written.then(([fields]) => Object.assign(row, fields)));
}

/** Replaces the row that has the same primary key, if there is one. */
export function upsertRow<T extends ObjectLiteral>(tx: Transaction, entity: Entity<T>, row: T) {
  const { primaryColumns } = tx.dataSource.getMetadata(entity);
  const { sql, names, values } = insertion(tx, entity, row);
  const key = primaryColumns.map(({ databaseName }) => databaseName).join(', ');
  const assignments = names.map((name) => `${name} = excluded.${name}`).join(', ');
  tx.defer(tx.query(prepared(`${sql} ON CONFLICT (${key}) DO UPDATE SET ${assignments}`), values));
}

/** For an entity whose primary key is one column. */
export function updateRow<T extends ObjectLiteral>(
  tx: Transaction,
  entity: Entity<T>,
  row: Partial<T>,
  change: Partial<T>,
): void {
  const { tableName, primaryColumns } = tx.dataSource.getMetadata(entity);
  const [{ databaseName, propertyName }] = primaryColumns as [Column];
  const { names, values } = columnsOf(tx, entity, change);
  const assignments = names.map((name, index) => `${name} = $${index + 2}`).join(', ');
  const sql = `UPDATE ${tableName} SET ${assignments} WHERE ${databaseName} = $1`;
  tx.defer(tx.query(prepared(sql), [row[propertyName], ...values]));
}

function insertion<T extends ObjectLiteral>(db: EntityManager, entity: Entity<T>, row: T) {
  const { tableName } = db.dataSource.getMetadata(entity);
  const { names, values } = columnsOf(db, entity, row);
  const places = names.map((_, index) => `$${index + 1}`).join(', ');
  return {
    sql: `INSERT INTO ${tableName} (${names.join(', ')}) VALUES (${places})`,
    names,
    values,
  };
}

function columnsOf<T extends ObjectLiteral>(db: EntityManager, entity: Entity<T>, row: Partial<T>) {
  const { dataSource } = db;
  const { columns } = dataSource.getMetadata(entity);
  const given = columns.filter(({ propertyName }) => row[propertyName] !== undefined);
  return {
    names: given.map(({ databaseName }) => `"${databaseName}"`),
    values: given.map((column): unknown =>
      dataSource.driver.preparePersistentValue(row[column.propertyName], column),
    ),
  };
}

function selection(metadata: EntityMetadata): string {
  const { columns, tableName } = metadata;
  const sql =
    selections.get(metadata) ?? `SELECT ${columns.map(aliased).join(', ')} FROM ${tableName}`;
  selections.set(metadata, sql);
  return sql;
}

function aliased({ entityMetadata, databaseName, propertyName }: Column): string {
  return `${entityMetadata.tableName}."${databaseName}" AS "${propertyName}"`;
}
