import type pg from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import { VERSION } from '#installation';
import { END_OF_TABLE, framesOf, type Manifest, type Schema, SIGNATURE } from './archive.js';
import {
  clientOf,
  connect,
  quoted,
  type ServiceDatabase,
  tablesOf,
  targetOf,
} from './databases.js';

const UNDEFINED = ['42P01', '3F000'];
const LOCK_NOT_AVAILABLE = '55P03';

/** Opens a snapshot transaction on each connection, and returns the manifest of what they see. */
export async function takeSnapshot(databases: ServiceDatabase[]): Promise<Manifest> {
  try {
    await withOutboxesLocked(databases.length > 1 ? databases : [], async () => {
      for (const { client } of databases) {
        await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT 1');
      }
    });
    const time = new Date().toISOString();
    const schemas: Schema[] = [];
    for (const { client, services } of databases) {
      for (const service of services) schemas.push(await describe(client, service));
    }
    const { rows } = await clientOf(databases, 'gateway').query<{ sealed: Buffer }>(
      'SELECT sealed FROM gateway.key_check',
    );
    if (!rows[0]) throw neverStarted();
    return { version: VERSION, time, keyCheck: rows[0].sealed.toString('base64'), schemas };
  } catch (error) {
    const { code = '' } = error as pg.DatabaseError;
    if (UNDEFINED.includes(code)) throw neverStarted();
    if (code !== LOCK_NOT_AVAILABLE) throw error;
    throw new Error(
      'A long transaction keeps the databases from being read at one moment; try again.',
      { cause: error },
    );
  }
}

/** The backup, before it is compressed. */
export async function* contentsOf(
  databases: ServiceDatabase[],
  manifest: Manifest,
): AsyncGenerator<Buffer> {
  yield SIGNATURE;
  yield* framesOf(Buffer.from(JSON.stringify(manifest)));
  for (const { service, tables } of manifest.schemas) {
    for (const table of tables) {
      const copy = copyTo(`COPY ${targetOf(service, table)} TO STDOUT`);
      for await (const rows of clientOf(databases, service).query(copy))
        yield* framesOf(rows as Buffer);
      yield END_OF_TABLE;
    }
  }
}

/**
 * Several databases cannot share a snapshot. Locking the outboxes while their snapshots are taken
 * ensures that no database holds the effect of an event whose cause another database lacks.
 */
async function withOutboxesLocked(
  databases: ServiceDatabase[],
  work: () => Promise<void>,
): Promise<void> {
  const holders: pg.Client[] = [];
  try {
    for (const { url } of databases) holders.push(await connect(url));
    for (const [index, { services }] of databases.entries()) {
      const outboxes = services.map((service) => quoted(service, 'outbox')).join(', ');
      await holders[index]?.query(
        `BEGIN; SET LOCAL lock_timeout = '2s'; LOCK ${outboxes} IN SHARE MODE`,
      );
    }
    await work();
  } finally {
    await Promise.all(holders.map((holder) => holder.end()));
  }
}

async function describe(client: pg.Client, service: string): Promise<Schema> {
  const migrations = await client.query<{ name: string }>(
    `SELECT name FROM ${quoted(service, 'migrations')} ORDER BY id`,
  );
  const tables = await tablesOf(client, service);
  // A migration that rewrote a table would leave it looking empty to this snapshot.
  const names = tables.map(({ name }) => quoted(service, name)).join(', ');
  await client.query(`LOCK ${names} IN ACCESS SHARE MODE`);
  const sequences = await client.query<{ name: string; value: string }>(
    `SELECT sequencename AS name, last_value AS value FROM pg_sequences
      WHERE schemaname = $1 AND last_value IS NOT NULL`,
    [service],
  );
  return {
    service,
    migrations: migrations.rows.map(({ name }) => name),
    tables,
    sequences: sequences.rows,
  };
}

function neverStarted(): Error {
  return new Error(
    'Not every service has started on this database; start them once, or set the database URLs as they are set for the server.',
  );
}
