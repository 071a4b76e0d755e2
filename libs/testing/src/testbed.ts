import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { Bus, type Topic } from '#bus';
import { type Caller, Signer } from '#identity';
import { SERVICE_NAMES } from '#installation';
import { Connection, encode, type ServiceDefinition } from '#rpc';
import type { RunningService } from '#service';
import { createLogger } from '#telemetry';
import { serveFake } from './fake-peer.js';
import { freeAddress } from './network.js';
import { scratchFolder } from './repository.js';
import { borrowStores, query } from './stores.js';

type Start = (env: NodeJS.ProcessEnv) => Promise<RunningService>;

const addressVariable = (service = '') => `YARDMASTER_${service.toUpperCase()}_ADDRESS`;

export type Testbed = Awaited<ReturnType<typeof openTestbed>>;

/**
 * Gives a test its own database, stream and addresses, on the real Postgres and NATS of the test run.
 * The test starts the services that it is about in its own process, and fakes the others.
 */
export async function openTestbed(settings: Record<string, string> = {}) {
  const stores = await borrowStores();
  const home = await scratchFolder();

  const env = {
    YARDMASTER_HOME: home.path,
    ...stores.env,
    YARDMASTER_ENCRYPTION_KEY: randomBytes(32).toString('hex'),
    YARDMASTER_LOG_LEVEL: process.env.YARDMASTER_LOG_LEVEL ?? 'error',
    YARDMASTER_OUTBOX_SWEEP_MS: '200',
    YARDMASTER_SHUTDOWN_GRACE_MS: '1000',
  };
  const variables: NodeJS.ProcessEnv = env;
  for (const service of SERVICE_NAMES) variables[addressVariable(service)] = await freeAddress();
  Object.assign(env, settings);

  const url = env.YARDMASTER_NATS_URL;
  const logger = createLogger('test', 'silent');
  const bus = await Bus.open({
    url,
    prefix: stores.env.YARDMASTER_NATS_PREFIX,
    service: 'test',
    logger,
  });
  const signer = new Signer(env.YARDMASTER_ENCRYPTION_KEY);
  const addressOf = ({ fullName }: ServiceDefinition) =>
    variables[addressVariable(fullName.split('.')[1])] ??
    assert.fail(`Nothing serves ${fullName}.`);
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

    /** Fakes another service's unary RPCs. All the definitions must be of that one service. */
    async fake(...services: Parameters<typeof serveFake>[1]) {
      assert(services[0], 'Name a service to fake.');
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

    /** Returns a map that always holds the latest snapshot of each thing on a topic. */
    async follow<T>(topic: Topic<T>) {
      // A second reader of the one consumer would take messages from the first.
      if (followed.has(topic.name)) return followed.get(topic.name) as Map<string, T>;
      const latest = new Map<string, T>();
      followed.set(topic.name, latest);
      const versions = new Map<string, number>();
      const consumer = await bus.consumer(topic.name);
      const messages = await consumer.consume({
        callback(message) {
          const key = message.headers?.get('ce-subject') ?? '';
          const seen = Number(message.headers?.get('ce-sequence'));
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
      await stores.release();
      await home.remove();
    },
  };
}
