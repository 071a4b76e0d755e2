import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import pg from 'pg';
import { prepareNats, preparePostgres } from '#embedded';
import { freePort } from './network.js';

export type Store = Awaited<ReturnType<typeof startStore>>;

/** Starts a private Postgres or NATS inside a folder. It keeps its address across restarts. */
export async function startStore(name: 'postgres' | 'nats', parent: string) {
  const prepare = name === 'postgres' ? preparePostgres : prepareNats;
  const folder = join(parent, name);
  const password = randomBytes(16).toString('hex');
  const server = await prepare({ folder, port: await freePort(), password });
  let running = await server.start();
  return {
    name,
    folder,
    url: server.url,
    start: async () => void (running = await server.start()),
    stop: () => running.stop(),
    async kill() {
      process.kill(running.pid, 'SIGKILL');
      await running.exited;
    },
  };
}

/** Gives a test its own database and stream on the Postgres and NATS that the test run shares. */
export async function borrowStores() {
  const { YARDMASTER_TEST_DATABASE_URL: postgres = '', YARDMASTER_TEST_NATS_URL: nats = '' } =
    process.env;
  const name = `test_${randomBytes(6).toString('hex')}`;
  await query(postgres, `CREATE DATABASE ${name}`);
  return {
    env: {
      YARDMASTER_DATABASE_URL: Object.assign(new URL(postgres), { pathname: name }).href,
      YARDMASTER_NATS_URL: nats,
      YARDMASTER_NATS_PREFIX: name,
    },
    async release() {
      // There is no stream unless something has opened the bus.
      await deleteStream(nats, name).catch(() => undefined);
      await query(postgres, `DROP DATABASE ${name} WITH (FORCE)`);
    },
  };
}

export async function query<T extends object>(url: string, sql: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<T>(sql, values)).rows;
  } finally {
    await client.end();
  }
}

export function connectNats(url: string) {
  const { host, username, password } = new URL(url);
  return connect({ servers: host, user: username, pass: password });
}

export async function deleteStream(natsUrl: string, name: string) {
  const nats = await connectNats(natsUrl);
  try {
    await (await jetstreamManager(nats)).streams.delete(name);
  } finally {
    await nats.close();
  }
}
