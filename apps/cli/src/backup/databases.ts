import pg from 'pg';
import { connectionOf } from '#database';
import { SERVICE_NAMES, type ServiceName } from '#installation';
import { Environment, readPostgres } from '#settings';

/** One database, and the services whose schemas it holds. */
export interface ServiceDatabase {
  url: string;
  services: ServiceName[];
  client: pg.Client;
}

export const quoted = (...names: string[]) => names.map(pg.escapeIdentifier).join('.');

export async function connect(url: string): Promise<pg.Client> {
  const connection = connectionOf({ url, schema: 'backup' });
  const client = new pg.Client({ ...connection, connectionTimeoutMillis: 10_000 });
  // A lost connection is reported by the current query, or by the next one.
  client.on('error', () => undefined);
  await client.connect().catch((error: Error) => {
    throw new Error(
      `Postgres at ${new URL(url).host} cannot be used (${error.message}); start it, or correct the database URL.`,
    );
  });
  // The styles fix how COPY writes times. The timeouts are off because a large table is slow.
  await client.query(`SET datestyle = ISO; SET intervalstyle = postgres; SET statement_timeout = 0;
                      SET idle_in_transaction_session_timeout = 0`);
  return client;
}

/** Ending a connection rolls back whatever the work did not commit. */
export async function withDatabases<T>(
  env: NodeJS.ProcessEnv,
  work: (databases: ServiceDatabase[]) => Promise<T>,
) {
  const databases: ServiceDatabase[] = [];
  try {
    for (const service of SERVICE_NAMES) {
      const { url } = readPostgres(new Environment(env), service);
      const shared = databases.find((database) => database.url === url);
      if (shared) shared.services.push(service);
      else databases.push({ url, services: [service], client: await connect(url) });
    }
    return await work(databases);
  } finally {
    await Promise.all(databases.map(({ client }) => client.end()));
  }
}

export function clientOf(databases: ServiceDatabase[], service: string): pg.Client {
  const database = databases.find(({ services }) => services.some((name) => name === service));
  if (!database) throw new Error(`There is no service "${service}"; upgrade Yardmaster.`);
  return database.client;
}

/** Lists a schema's tables with their columns, except for generated columns. */
export async function tablesOf(client: pg.Client, schema: string) {
  const { rows } = await client.query<{ name: string; columns: string[] }>(
    `SELECT relname AS name, array_agg(attname::text ORDER BY attnum) AS columns
       FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
      WHERE relnamespace = to_regnamespace($1) AND relkind = 'r'
        AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
      GROUP BY relname ORDER BY relname`,
    [quoted(schema)],
  );
  return rows;
}

/** The table and column list of a COPY statement. */
export function targetOf(schema: string, table: { name: string; columns: string[] }): string {
  return `${quoted(schema, table.name)} (${table.columns.map((name) => quoted(name)).join(', ')})`;
}
