import { pipeline } from 'node:stream/promises';
import type pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import type { Migration } from '#database';
import type { ArchiveReader, Schema } from './archive.js';
import { quoted, tablesOf, targetOf } from './databases.js';

/** A service writes to these tables when it starts, so rows in them do not count as use. */
const WRITTEN_AT_START = ['migrations', 'hearing', 'key_check', 'telegram_bot'];

/** Returns the first table that holds data which a restore would overwrite. */
export async function firstUsedTable(client: pg.Client, schema: string) {
  const names = (await tablesOf(client, schema)).map(({ name }) => name);
  // A schema with no outbox table belongs to another program.
  if (!names.includes('outbox')) return names[0];
  for (const name of names.filter((each) => !WRITTEN_AT_START.includes(each))) {
    const { rowCount } = await client.query(`SELECT FROM ${quoted(schema, name)} LIMIT 1`);
    if (rowCount) return name;
  }
  return undefined;
}

/** Drops a service's objects. The schema stays, as the user may not be allowed to create one. */
export async function clearSchema(client: pg.Client, schema: string): Promise<void> {
  const { rows } = await client.query<{ drop: string }>(
    `SELECT format('DROP %s IF EXISTS %s CASCADE', type, identity) AS drop
       FROM pg_depend, pg_identify_object(classid, objid, 0)
      WHERE refclassid = 'pg_namespace'::regclass AND refobjid = $1::regnamespace AND deptype = 'n'
        AND to_regclass($2) IS NOT NULL`,
    [quoted(schema), quoted(schema, 'outbox')],
  );
  for (const { drop } of rows) await client.query(drop);
}

/**
 * Makes a schema as it was at the backup, by this program's own migrations: no SQL in the file is
 * run. The service applies any later migrations as it starts. The caller holds a transaction.
 */
export async function loadSchema(
  client: pg.Client,
  { service, tables, sequences }: Schema,
  migrations: Migration[],
  archive: ArchiveReader,
): Promise<void> {
  const schema = quoted(service);
  const made = await client.query('SELECT FROM pg_namespace WHERE nspname = $1', [service]);
  if (made.rowCount) await clearSchema(client, service);
  else await client.query(`CREATE SCHEMA ${schema}`);
  await client.query(`
    SET LOCAL search_path = ${schema};
    CREATE TABLE migrations (id serial PRIMARY KEY, timestamp bigint NOT NULL, name varchar NOT NULL)`);
  for (const { sql } of migrations) await client.query(sql);
  await client.query(`TRUNCATE ${tables.map(({ name }) => quoted(service, name)).join(', ')}`);

  // Foreign keys are dropped, as rows refer to later ones and only a superuser may disable checks.
  const { rows: references } = await client.query<{ drop: string; add: string }>(
    `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
            format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname,
                   pg_get_constraintdef(oid)) AS add
       FROM pg_constraint WHERE contype = 'f' AND connamespace = $1::regnamespace`,
    [schema],
  );
  for (const { drop } of references) await client.query(drop);
  for (const table of tables) {
    const name = quoted(service, table.name);
    // Triggers are disabled because the rows that they derive are in the backup too.
    await client.query(`ALTER TABLE ${name} DISABLE TRIGGER USER`);
    const copy = copyFrom(`COPY ${targetOf(service, table)} FROM STDIN`);
    await pipeline(archive.table(), client.query(copy));
    await client.query(`ALTER TABLE ${name} ENABLE TRIGGER USER; ANALYZE ${name}`);
  }
  for (const { add } of references) await client.query(add);
  for (const { name, value } of sequences) {
    await client.query('SELECT setval($1, $2)', [quoted(service, name), value]);
  }
  // Events that were still in NATS are not in the backup, so the outbox must publish them again.
  await client.query(
    `UPDATE outbox SET published_at = NULL
      WHERE published_at > (SELECT max(published_at) FROM outbox) - interval '7 days'`,
  );
}
