import { prepareNats, preparePostgres } from '#embedded';
import { acceptsConnections } from '../input/address.js';

/** The two servers that the services stand on. Each is private unless its variable names another. */
export const STORES = [
  {
    name: 'postgres',
    title: 'Postgres',
    program: 'postgres',
    variable: 'YARDMASTER_DATABASE_URL',
    scheme: /^postgres(ql)?:$/,
    defaultPort: 5432,
    password: 'postgresPassword',
    prepare: preparePostgres,
  },
  {
    name: 'nats',
    title: 'NATS',
    program: 'nats-server',
    variable: 'YARDMASTER_NATS_URL',
    scheme: /^nats:$/,
    defaultPort: 4222,
    password: 'natsPassword',
    prepare: prepareNats,
  },
] as const;

export type Store = (typeof STORES)[number];

/** The services would wait for it without end. Returns where it is, without its password. */
export async function requireReachable(store: Store, url: string): Promise<string> {
  const { name, title, variable, scheme, defaultPort } = store;
  const parsed = URL.parse(url);
  if (!parsed?.hostname || !scheme.test(parsed.protocol)) {
    throw new Error(`${variable} is not a URL; give it as ${name}://USER:PASSWORD@HOST:PORT.`);
  }
  const address = { host: parsed.hostname, port: Number(parsed.port || defaultPort) };
  const place = `${address.host}:${address.port}`;
  if (await acceptsConnections(address)) return place;
  throw new Error(
    `${title} cannot be reached at ${place}; start it, or unset ${variable} to use a private one.`,
  );
}
