import pg from 'pg';
import { connectionOf } from '#database';
import { SERVICE_NAMES, type ServiceName } from '#installation';
import { readPostgres, Settings } from '#service';

/** One database, and the services whose schemas it holds. */
export interface Site {
  url: string;
  services: ServiceName[];
  client: pg.Client;
}

export const quoted = (...names: string[]) => names.map(pg.escapeIdentifier).join('.');

export async function connect(url: string): Promise<pg.Client> {
  const connection = connectionOf({ url, schema: 'backup' });
  const client = new pg.Client({ ...connection, connectionTimeoutMillis: 10_000 });
  // The query under way, or the next, reports a connection that was lost.
  client.on('error', () => undefined);
  await client.connect().catch((error: Error) => {
    throw new Error(
      `Postgres at ${new URL(url).host} cannot be used (${error.message}); start it, or correct the database URL.`,
    );
  });
  // COPY writes times by the first two, and a large table outlasts a server's usual limits.
  await client.query(`SET datestyle = ISO; SET intervalstyle = postgres; SET statement_timeout = 0;
                      SET idle_in_transaction_session_timeout = 0`);
  return client;
}

/** Ending a connection rolls back whatever the work did not commit. */
export async function withSites<T>(env: NodeJS.ProcessEnv, work: (sites: Site[]) => Promise<T>) {
  const sites: Site[] = [];
  try {
    for (const service of SERVICE_NAMES) {
      const { url } = readPostgres(new Settings(service, env));
      const shared = sites.find((site) => site.url === url);
      if (shared) shared.services.push(service);
      else sites.push({ url, services: [service], client: await connect(url) });
    }
    return await work(sites);
  } finally {
    await Promise.all(sites.map(({ client }) => client.end()));
  }
}

export function clientOf(sites: Site[], service: string): pg.Client {
  const site = sites.find(({ services }) => services.some((name) => name === service));
  if (!site) throw new Error(`There is no service "${service}"; upgrade Yardmaster.`);
  return site.client;
}

/** With the columns that hold data of their own. */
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

/** What follows COPY. */
export function targetOf(schema: string, table: { name: string; columns: string[] }): string {
  return `${quoted(schema, table.name)} (${table.columns.map((name) => quoted(name)).join(', ')})`;
}
