import { prepareNats, preparePostgres } from '#embedded';
import { acceptsConnections, formatAddress } from '../input/address.js';

/** Postgres and NATS. `up` runs a private one of each, unless its variable names another. */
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
    scheme: /^(nats|tls):$/,
    defaultPort: 4222,
    password: 'natsPassword',
    prepare: prepareNats,
  },
] as const;

export type Store = (typeof STORES)[number];

/** Fails early, since the services would wait for ever. Returns the address without the password. */
export async function requireReachable(store: Store, url: string): Promise<string> {
  const { name, title, variable, scheme, defaultPort } = store;
  // A NATS cluster is named by a list, of which one server is enough.
  const addresses = url.split(/,\s*(?=\w+:\/\/)/).map((text) => {
    const parsed = URL.parse(text);
    if (!parsed?.hostname || !scheme.test(parsed.protocol)) {
      throw new Error(`${variable} is not a URL; give it as ${name}://USER:PASSWORD@HOST:PORT.`);
    }
    return { host: parsed.hostname, port: Number(parsed.port || defaultPort) };
  });
  for (const address of addresses) {
    if (await acceptsConnections(address)) return formatAddress(address);
  }
  const place = addresses.map(formatAddress).join(' or ');
  throw new Error(
    `${title} cannot be reached at ${place}; start it, or unset ${variable} to use a private one.`,
  );
}
