import { once } from 'node:events';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { createServer } from 'node:net';
import { Refusal } from '#refusal';
import { until } from '#testing';
import { start } from '../src/main.js';
import { openGateway, replicaAddresses } from './gateway.js';

let gateway;
beforeAll(async () => {
  gateway = await openGateway({ YARDMASTER_HEARTBEAT_MS: '20' });
});
afterAll(() => gateway.close());

it.each(['HTTP', 'GRPC'])('names a busy %s port, and keeps no other open', async (kind) => {
  const setting = `YARDMASTER_${kind}_LISTEN`;
  const free = await replicaAddresses();
  const busy = gateway.testbed.env[setting];
  await expect(gateway.testbed.start(start, { ...free, [setting]: busy })).rejects.toMatchObject({
    name: 'Refusal',
    message: `Port ${busy.split(':')[1]} on 127.0.0.1 is in use; stop what listens there, or choose another with ${setting}.`,
  });
  for (const address of Object.values(free)) {
    const server = createServer().listen(Number(address.split(':')[1]), '127.0.0.1');
    await once(server, 'listening');
    server.close();
  }
});

it.each([
  ['YARDMASTER_HTTP_LISTEN', '7400'],
  ['YARDMASTER_GRPC_LISTEN', '127.0.0.1:99999'],
  ['YARDMASTER_PUBLIC_URL', 'board.example'],
  ['YARDMASTER_PUBLIC_URL', 'https://board.example/yardmaster'],
])('does not start with %s=%s', async (setting, value) => {
  const started = gateway.testbed.start(start, { ...(await replicaAddresses()), [setting]: value });
  await expect(started).rejects.toThrow(new RegExp(`^The setting ${setting} is wrong: expected`));
});

it('refuses another encryption key until the old one is given up by its name', async () => {
  async function startWith(key, abandoned = '') {
    const keys = { YARDMASTER_ENCRYPTION_KEY: key, YARDMASTER_ABANDON_KEY: abandoned };
    await (await gateway.testbed.start(start, { ...(await replicaAddresses()), ...keys })).stop();
  }
  const nameRefusedFor = async (...keys) => {
    const { message } = await startWith(...keys).catch((error) => error);
    return /another encryption key; .*YARDMASTER_ABANDON_KEY=(\S+)\.$/.exec(message)[1];
  };
  const [first, second] = [gateway.testbed.env.YARDMASTER_ENCRYPTION_KEY, 'k'.repeat(32)];

  const name = await nameRefusedFor(second);
  expect(await nameRefusedFor(second, 'true')).toBe(name);
  await startWith(second, name);
  await startWith(first, await nameRefusedFor(first, name));
});

it('writes its public URL into links', async () => {
  const addresses = await replicaAddresses();
  const replica = await gateway.testbed.start(start, {
    ...addresses,
    YARDMASTER_GATEWAY_ADDRESS: addresses.YARDMASTER_GATEWAY_LISTEN,
    YARDMASTER_PUBLIC_URL: 'https://board.example/',
  });
  const logins = gateway.client(
    LoginServiceDefinition,
    gateway.admin,
    addresses.YARDMASTER_GRPC_LISTEN,
  );
  expect((await logins.createLoginLink({})).url).toMatch(/^https:\/\/board\.example\/sign-in#ym_/);
  await replica.stop();
});

it('ticks the leases every heartbeat, but only while a runner could get in', async () => {
  let [ticks, asked] = [0, 0];
  let answer = new Refusal('INTERNAL', 'INTERNAL', 'The fleet service failed.');
  const verifyRunner = () => (asked++, Promise.reject(answer));
  await gateway.testbed.fake([QueueServiceDefinition, { tickLeases: () => void ticks++ }]);
  await gateway.testbed.fake([FleetServiceDefinition, { verifyRunner }]);
  await until(() => asked >= 3, 9000);
  expect(ticks).toBe(0);

  answer = new Refusal('UNAUTHENTICATED', 'UNKNOWN_RUNNER', 'Enrol again.');
  await until(() => ticks >= 3, 9000);
});
