import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import getPort, { portNumbers } from 'get-port';
import { randomBytes, randomInt } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { prepareNats, preparePostgres } from '#embedded';

const SERVERS = {
  YARDMASTER_TEST_DATABASE_URL: preparePostgres,
  YARDMASTER_TEST_NATS_URL: prepareNats,
};

const folder = mkdtempSync(join(tmpdir(), 'yardmaster-servers-'));

/** @type {{ stop(): Promise<unknown> }[]} */
const running = [];

/** Starts one Postgres and one NATS for the whole run, unless their URLs are set. */
export async function startServers() {
  // Jest skips its teardown when it is interrupted, and the servers do not get the terminal's signal.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => void stopServers().finally(() => process.exit(1)));
  }

  try {
    for (const [variable, prepare] of Object.entries(SERVERS)) {
      if (process.env[variable]) continue;
      const server = await prepare({
        folder: join(folder, prepare.name),
        // Below the ports that tests pick for themselves, and those of outgoing connections.
        port: await getPort({ host: '127.0.0.1', port: portNumbers(randomInt(9000, 9900), 9999) }),
        password: randomBytes(16).toString('hex'),
      });
      running.push(await server.start());
      process.env[variable] = server.url;
    }
    await keepOneStream(process.env.YARDMASTER_TEST_NATS_URL ?? '');
  } catch (error) {
    await stopServers();
    throw error;
  }
}

/**
 * NATS removes the folder of all streams along with the last one, and a stream that is being made at
 * that moment then fails. Tests make and delete streams side by side, so one stream always stays.
 * @param {string} url
 */
async function keepOneStream(url) {
  const { host, username, password } = new URL(url);
  const nats = await connect({ servers: host, user: username, pass: password });
  try {
    await (await jetstreamManager(nats)).streams.add({ name: 'test_placeholder' });
  } finally {
    await nats.close();
  }
}

export async function stopServers() {
  await Promise.all(running.map((server) => server.stop()));
  await rm(folder, { recursive: true, force: true });
}
