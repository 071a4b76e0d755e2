import { jetstreamManager } from '@nats-io/jetstream';
import { connect, nkeys } from '@nats-io/transport-node';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';
import { Connection } from '#rpc';
import { whyUnready } from '#telemetry';
import { eventually, freeAddress, scratchFolder, until } from '#testing';
import { sampleService } from './sample-service.js';
import { certify, PASSWORD, securedCluster, securedPostgres, startNats } from './secured-stores.js';

let scratch, ours, theirs, postgres, nodes, env;
const closers = [];

const natsUrl = (password = PASSWORD) =>
  nodes.map(({ listen }) => `tls://testbed:${encodeURIComponent(password)}@${listen}`).join(',');
const databaseUrl = ({ ca }) => `${postgres.url}?sslmode=verify-full&sslrootcert=${ca}`;
const internal = ({ ca, cert, key }) => ({
  INTERNAL_TLS_CA: ca,
  INTERNAL_TLS_CERT: cert,
  INTERNAL_TLS_KEY: key,
});

beforeAll(async () => {
  scratch = await scratchFolder();
  ours = await certify(scratch.path, 'ours');
  theirs = await certify(scratch.path, 'theirs');
  postgres = await securedPostgres(join(scratch.path, 'postgres'), ours);
  nodes = await securedCluster(scratch.path, ours);
  env = {
    LOG_LEVEL: 'silent',
    ENCRYPTION_KEY: 'k'.repeat(32),
    DATABASE_URL: databaseUrl(ours),
    NATS_URL: natsUrl(),
    NATS_CA: ours.ca,
    NATS_CERT: ours.cert,
    NATS_KEY: ours.key,
    NATS_REPLICAS: '3',
    ...internal(ours),
  };
}, 120_000);
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));
afterAll(async () => {
  await Promise.all([postgres?.stop(), ...(nodes ?? []).map((node) => node.kill())]);
  await scratch.remove();
});

async function start(settings = {}) {
  const sample = sampleService();
  const address = await freeAddress();
  const all = Object.entries({ ...env, FLEET_ADDRESS: address, ...settings });
  const { stop } = await sample.start(
    Object.fromEntries(all.map(([name, value]) => [`YARDMASTER_${name}`, value])),
  );
  closers.push(stop);
  return Object.assign(sample, { address, stop });
}

async function carriesAnEvent(sample, attempt) {
  await sample.peer.appendTranscript({ attempt });
  await until(() => sample.events.includes(attempt), 60_000);
}

async function readStream() {
  const tls = { caFile: ours.ca, certFile: ours.cert, keyFile: ours.key, checkServerIdentity() {} };
  const servers = nodes.map(({ listen }) => listen);
  const nats = await connect({ servers, tls, user: 'testbed', pass: PASSWORD });
  const manager = await jetstreamManager(nats);
  return manager.streams.info('yardmaster').finally(() => nats.close());
}

it('works over TLS throughout, and spreads a stream that one server kept over three', async () => {
  const first = await start({ NATS_REPLICAS: '' });
  await carriesAnEvent(first, 'FIRST');
  expect(await first.database.exclusively('work', async () => undefined)).toBe(true);
  expect((await readStream()).config.num_replicas).toBe(1);
  await first.stop();

  await carriesAnEvent(await start(), 'SECOND');
  expect((await readStream()).config.num_replicas).toBe(3);
}, 120_000);

it.each([
  [/^Postgres .*certificate/, () => ({ DATABASE_URL: databaseUrl(theirs) })],
  [
    /^Postgres .*altnames/,
    () => ({ DATABASE_URL: env.DATABASE_URL.replace('127.0.0.1', 'localhost') }),
  ],
  [/^Postgres .*no encryption/, () => ({ DATABASE_URL: postgres.url })],
  [/^Postgres .*password/, () => ({ DATABASE_URL: env.DATABASE_URL.replace('word@', 'x@') })],
  [/^NATS .*certificate/, () => ({ NATS_CA: theirs.ca })],
  [/^NATS .*Authorization/, () => ({ NATS_URL: natsUrl('wrong') })],
  [/^NATS .*(certificate|unknown ca)/, () => ({ NATS_CERT: '', NATS_KEY: '' })],
  [/^NATS .*(certificate|unknown ca)/, () => ({ NATS_CERT: theirs.cert, NATS_KEY: theirs.key })],
  [/INTERNAL_TLS_CERT is wrong: no authority/, () => ({ INTERNAL_TLS_CA: theirs.ca })],
  [/INTERNAL_TLS_CERT is wrong: it is not for localhost/, () => ({ FLEET_ADDRESS: 'localhost:1' })],
  [/INTERNAL_TLS_KEY cannot be used/, () => ({ INTERNAL_TLS_KEY: theirs.key })],
])('stops the start with %s', (sentence, settings) =>
  expect(start(settings())).rejects.toThrow(sentence),
);

it('takes calls only from those who show a certificate of its authority', async () => {
  const { address, calls } = await start();
  for (const trust of [{ insecure: true }, { ca: ours.ca }]) {
    const connection = new Connection(address, { peer: 'Fleet', trust });
    closers.push(() => connection.close());
    const call = connection.client(TranscriptServiceDefinition).appendTranscript({});
    await expect(call).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  }
  const settings = { FLEET_ADDRESS: address, FLEET_LISTEN: await freeAddress() };
  const stranger = await start({ ...settings, ...internal(theirs) });
  await expect(stranger.peer.appendTranscript({})).rejects.toThrow('YARDMASTER_INTERNAL_TLS_CERT');
  expect(calls).toEqual([]);
});

describe('a single NATS without TLS', () => {
  const plain = { NATS_CA: '', NATS_CERT: '', NATS_KEY: '', NATS_REPLICAS: '' };
  async function single(name, config) {
    const { listen, kill } = await startNats(scratch.path, name, config);
    closers.push(kill);
    return listen;
  }

  it('takes a token, and is not used if TLS or a cluster was asked for', async () => {
    const place = `secret@${await single('token', { authorization: { token: 'secret' } })}`;
    const settings = { ...plain, NATS_URL: `nats://${place}` };
    await expect(start({ ...settings, NATS_URL: `tls://${place}` })).rejects.toThrow(/^NATS .*tls/);
    await expect(start({ ...settings, NATS_REPLICAS: '3' })).rejects.toThrow(/^NATS .*replicas/);
    await carriesAnEvent(await start(settings), 'TOKEN');
  });

  it('takes a credentials file', async () => {
    const [operator, user] = [nkeys.createOperator(), nkeys.createUser()];
    const [account, system] = [nkeys.createAccount(), nkeys.createAccount()];
    const messages = { subs: -1, data: -1, payload: -1 };
    const limits = { ...messages, conn: -1, disk_storage: -1, streams: -1, consumer: -1 };
    const preload = [account, system].map((one) => [
      one.getPublicKey(),
      jwt(operator, one, { type: 'account', limits: one === account ? limits : messages }),
    ]);
    const listen = await single('operator', {
      operator: jwt(operator, operator, { type: 'operator' }),
      system_account: system.getPublicKey(),
      resolver: 'MEMORY',
      resolver_preload: Object.fromEntries(preload),
    });
    const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
    const creds = join(scratch.path, 'user.creds');
    await writeFile(creds, [
      block('NATS USER JWT', jwt(account, user, { type: 'user', ...messages })),
      block('USER NKEY SEED', Buffer.from(user.getSeed())),
    ]);
    const settings = { ...plain, NATS_URL: `nats://${listen}` };
    await expect(start(settings)).rejects.toThrow(/^NATS .*Authorization/);
    await carriesAnEvent(await start({ ...settings, NATS_CREDS: creds }), 'CREDS');
  });
});

function jwt(issuer, subject, nats) {
  const claims = {
    iss: issuer.getPublicKey(),
    sub: subject.getPublicKey(),
    nats: { ...nats, version: 2 },
  };
  const encode = (content) => Buffer.from(content).toString('base64url');
  const parts = [{ typ: 'JWT', alg: 'ed25519-nkey' }, claims];
  const signed = parts.map((part) => encode(JSON.stringify(part))).join('.');
  return `${signed}.${encode(issuer.sign(Buffer.from(signed)))}`;
}

it('loses no event when the server that leads the stream is killed, and starts without it', async () => {
  const { leader } = await until(async () => {
    const { cluster } = await readStream();
    return cluster.replicas.every(({ current }) => current) && cluster;
  });
  const doomed = nodes.find(({ name }) => name === leader);
  const sample = await start({ NATS_URL: natsUrl().split(',')[nodes.indexOf(doomed)] });
  await doomed.kill();
  await carriesAnEvent(sample, 'DURING');
  await sample.stop();
  await carriesAnEvent(await start(), 'AFTER');
}, 180_000);

it('is unready while its stores are gone, and still stops', async () => {
  await start({ SHUTDOWN_GRACE_MS: '500' });
  expect(await whyUnready()).toEqual([]);
  await Promise.all([postgres.stop(), ...nodes.map((node) => node.kill())]);
  await eventually(async () =>
    expect(await whyUnready()).toEqual(['Postgres does not answer.', 'NATS does not answer.']),
  );
}, 120_000);
