import { isDeepStrictEqual } from 'node:util';
import type { ObjectLiteral } from 'typeorm';
import type { Transaction } from '#database';

type Entity = new () => ObjectLiteral;

/** Writes only the columns of a row that have changed since it was read. */
export class ChangeTracker {
  private readonly stored = new WeakMap<ObjectLiteral, Map<string, unknown>>();

  constructor(private readonly tx: Transaction) {}

  track(row: ObjectLiteral): void {
    const { columns } = this.tx.dataSource.getMetadata(row.constructor);
    const values = columns.map(({ propertyName: name }) => [name, serialized(row[name])] as const);
    this.stored.set(row, new Map(values));
  }

  /** Updates a tracked row, or inserts any other. Returns whether anything was written. */
  async save(row: ObjectLiteral): Promise<boolean> {
    const entity = row.constructor as Entity;
    const stored = this.stored.get(row);
    if (!stored) {
      await this.tx.insert(entity, row);
      this.track(row);
      return true;
    }
    const change: ObjectLiteral = {};
    for (const [name, before] of stored) {
      if (isAsBefore(row[name], before)) continue;
      change[name] = (row[name] as unknown) ?? null;
      stored.set(name, serialized(row[name]));
    }
    const changed = Object.keys(change).length > 0;
    if (changed) await this.tx.update(entity, this.tx.getId(row) as string, change);
    return changed;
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
