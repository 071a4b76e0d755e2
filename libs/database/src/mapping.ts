import {
  type ColumnOptions,
  DefaultNamingStrategy,
  type EntityManager,
  type ObjectLiteral,
} from 'typeorm';
import { snakeCase } from '#names';
import { encode, type MessageType } from '#rpc';
import { queryPrepared } from './prepared.js';

/** Reads entities by a prepared statement. `rest` follows the table's name, as `WHERE id = $1` does. */
export async function selectRows<T extends ObjectLiteral>(
  db: EntityManager,
  entity: new () => T,
  rest: string,
  values: unknown[],
): Promise<T[]> {
  const { columns, tableName } = db.dataSource.getMetadata(entity);
  const list = columns.map(
    (each) => `${tableName}."${each.databaseName}" AS "${each.propertyName}"`,
  );
  const sql = `SELECT ${list.join(', ')} FROM ${tableName} ${rest}`;
  const rows = await queryPrepared<ObjectLiteral>(db, sql, values);
  const transformed = columns.filter(({ transformer }) => transformer);
  return rows.map((row) => {
    for (const column of transformed) {
      const name = column.propertyName;
      row[name] = db.dataSource.driver.prepareHydratedValue(row[name], column) as unknown;
    }
    return Object.assign(new entity(), row);
  });
}

/** A column that holds a protobuf message, so that old rows stay readable as its fields change. */
export function messageColumn<T>(type: MessageType<T>): ColumnOptions {
  return {
    type: 'bytea',
    transformer: {
      to: (message?: T | null) => (message ? encode(type, message) : null),
      from: (bytes: Buffer | null) => bytes && type.decode(bytes),
    },
  };
}

/** Columns are in snake case, so that hand-written SQL needs no quotes. */
export class SnakeCaseNaming extends DefaultNamingStrategy {
  override columnName(property: string, customName: string | undefined): string {
    return customName ?? snakeCase(property);
  }
}
