import { isDeepStrictEqual } from 'node:util';
import type { EntityManager, ObjectLiteral } from 'typeorm';

/** Saves of a row only what has changed since it was read, without reading it again. */
export class Tracker {
  private readonly stored = new WeakMap<ObjectLiteral, ObjectLiteral>();

  constructor(private readonly db: EntityManager) {}

  track(row: ObjectLiteral): void {
    this.stored.set(row, this.valuesOf(row));
  }

  /** Inserts a row that is not tracked. Returns whether anything was written. */
  async save(row: ObjectLiteral): Promise<boolean> {
    const before = this.stored.get(row);
    const values = this.valuesOf(row);
    const changed = Object.entries(values).filter(
      ([name, value]) => !isDeepStrictEqual(value, before?.[name]),
    );
    if (changed.length === 0) return false;
    const repository = this.db.getRepository(row.constructor);
    const fields = Object.fromEntries(changed.map(([name]) => [name, row[name]]));
    if (before) await repository.update(repository.getId(row) as string, fields);
    else await repository.insert(fields);
    this.stored.set(row, values);
    return true;
  }

  /** As they would be stored, so that a key that is unset equals one that is missing. */
  private valuesOf(row: ObjectLiteral): ObjectLiteral {
    const { columns } = this.db.getRepository(row.constructor).metadata;
    const values = columns.map(({ propertyName }) => [propertyName, row[propertyName] as unknown]);
    return JSON.parse(JSON.stringify(Object.fromEntries(values))) as ObjectLiteral;
  }
}
