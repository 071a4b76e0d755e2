import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { Bus, type Topic } from '#bus';
import { type Caller, Signer } from '#identity';
import { SERVICE_NAMES } from '#installation';
import { Connection, encode, type ServiceDefinition } from '#rpc';
import type { RunningService } from '#service';
import { createLogger } from '#telemetry';
import { serveFake } from './fake-peer.js';
import { freeAddress } from './free-address.js';
import { scratchFolder } from './repository.js';

type Start = (env: NodeJS.ProcessEnv) => Promise<RunningService>;

export type Testbed = Awaited<ReturnType<typeof openTestbed>>;

/**
 * An installation of a test's own, on the real Postgres and NATS of the test run: its own database,
 * stream and addresses. The test starts the services that it is about, and plays the others.
 */
export async function openTestbed(settings: Record<string, string> = {}) {
  const { YARDMASTER_TEST_DATABASE_URL: postgres = '', YARDMASTER_TEST_NATS_URL = '' } =
    process.env;
  const name = `test_${randomBytes(6).toString('hex')}`;
  const home = await scratchFolder();
  await query(postgres, `CREATE DATABASE ${name}`);

  const env: Record<string, string> = {
    YARDMASTER_HOME: home.path,
    YARDMASTER_DATABASE_URL: Object.assign(new URL(postgres), { pathname: name }).href,
    YARDMASTER_NATS_URL: YARDMASTER_TEST_NATS_URL,
    YARDMASTER_NATS_PREFIX: name,
    YARDMASTER_ENCRYPTION_KEY: randomBytes(32).toString('hex'),
    YARDMASTER_LOG_LEVEL: process.env.YARDMASTER_LOG_LEVEL ?? 'error',
    YARDMASTER_OUTBOX_SWEEP_MS: '200',
    YARDMASTER_SHUTDOWN_GRACE_MS: '1000',
  };
  for (const service of SERVICE_NAMES) {
    env[`YARDMASTER_${service.toUpperCase()}_ADDRESS`] = await freeAddress();
  }
  Object.assign(env, settings);

  const url = env.YARDMASTER_NATS_URL;
  const logger = createLogger('test', 'silent');
  const bus = await Bus.open({ url, prefix: name, service: 'test', logger });
  const signer = new Signer(env.YARDMASTER_ENCRYPTION_KEY);
  const addressOf = ({ fullName }: ServiceDefinition) =>
    env[`YARDMASTER_${fullName.split('.')[1].toUpperCase()}_ADDRESS`];
  const closers: (() => unknown)[] = [];
  const followed = new Map<string, unknown>();
  let version = 0;

  return {
    env,
    home: home.path,

    /** Starts a service in this process. `overrides` tells a second replica where to listen. */
    async start(start: Start, overrides: Record<string, string> = {}) {
      const running = await start({ ...env, ...overrides });
      closers.unshift(() => running.stop());
      return running;
    },

    /** Calls a service directly, as the gateway would for this caller. */
    client<D extends ServiceDefinition>(definition: D, caller: Caller, address?: string) {
      const connection = new Connection(address ?? addressOf(definition), {
        peer: definition.name,
        token: () => signer.sign(caller),
      });
      closers.unshift(() => connection.close());
      return connection.client(definition);
    },

    /** Plays another service's unary RPCs. All the definitions must be of that one service. */
    async fake(...services: Parameters<typeof serveFake>[1]) {
      const stop = await serveFake(addressOf(services[0][0]), services);
      closers.push(stop);
      return stop;
    },

    /** Publishes a snapshot as its owner would, by default with a version above all before. */
    publish<T>(topic: Topic<T>, partial: unknown, { at = ++version } = {}) {
      const message = topic.type.create(partial);
      const payload = encode(topic.type, message);
      const key = topic.keyOf(message);
      return bus.publish({ topic: topic.name, key, version: `${at}`, payload, traceparent: '' });
    },

    /** A map that always holds the latest snapshot of each thing on a topic. */
    async follow<T>(topic: Topic<T>) {
      // A second reader of the one consumer would take messages from the first.
      if (followed.has(topic.name)) return followed.get(topic.name) as Map<string, T>;
      const latest = new Map<string, T>();
      followed.set(topic.name, latest);
      const versions = new Map<string, number>();
      const consumer = await bus.consumer(topic.name);
      const messages = await consumer.consume({
        callback(message) {
          const key = message.headers.get('ce-subject');
          const seen = Number(message.headers.get('ce-sequence'));
          if (seen > (versions.get(key) ?? 0)) {
            versions.set(key, seen);
            latest.set(key, topic.type.decode(message.data));
          }
          message.ack();
        },
      });
      closers.push(() => messages.stop());
      return latest;
    },

    query: (sql: string, values?: unknown[]) => query(env.YARDMASTER_DATABASE_URL, sql, values),

    async close() {
      for (const close of closers.splice(0)) await close();
      await bus.close();
      await deleteStream(url, name);
      await query(postgres, `DROP DATABASE ${name} WITH (FORCE)`);
      await home.remove();
    },
  };
}

export async function query(url: string, sql: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

export async function deleteStream(natsUrl: string, name: string) {
  const { host, username, password } = new URL(natsUrl);
  const nats = await connect({ servers: host, user: username, pass: password });
  try {
    await (await jetstreamManager(nats)).streams.delete(name);
  } finally {
    await nats.close();
  }
}
