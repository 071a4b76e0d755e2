import { credentials, makeClientConstructor } from '@grpc/grpc-js';
import { service as health } from 'grpc-health-check';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { requireForReadiness } from '#telemetry';
import { until } from '#testing';
import { start } from '../src/main.js';
import { openGateway, replicaAddresses } from './gateway.js';
import { forever, fakeService } from './fake-service.js';

let gateway, board;
beforeAll(async () => {
  gateway = await openGateway();
  board = await fakeService(gateway.testbed, 'board');
});
afterAll(async () => {
  await gateway.close();
  board.stop();
});

it('ends streams when it stops, and finishes the calls on both ports', async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  board.play(CardServiceDefinition.methods.getCard, async function* () {
    await held;
    yield { key: 'A-1' };
  });
  board.play(ProjectServiceDefinition.methods.watchProject, async function* () {
    yield {};
    await forever();
  });
  const addresses = await replicaAddresses();
  const settings = { ...addresses, YARDMASTER_SHUTDOWN_GRACE_MS: '600000' };
  const replica = await gateway.testbed.start(start, settings);
  const client = (service) =>
    gateway.client(service, gateway.admin, addresses.YARDMASTER_GRPC_LISTEN);

  const stream = client(ProjectServiceDefinition).watchProject({});
  await stream.next();
  const url = `http://${addresses.YARDMASTER_HTTP_LISTEN}/yardmaster.board.v1.CardService/GetCard`;
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' };
  const calls = [
    client(CardServiceDefinition).getCard({}),
    fetch(url, post).then((response) => response.json()),
  ];
  await until(() => board.callsOf('GetCard').length === 2);

  const stopped = replica.stop();
  await expect(stream.next()).rejects.toMatchObject({ code: 'UNAVAILABLE', reason: 'STOPPING' });
  await until(() => fetch(url).then(() => false, Boolean));
  release();
  expect(await Promise.all(calls)).toMatchObject([{ key: 'A-1' }, { key: 'A-1' }]);
  await stopped;
});

it('tells anyone whether it is ready, but not why not, and ends their watch at a stop', async () => {
  const addresses = await replicaAddresses();
  const settings = { ...addresses, YARDMASTER_HEALTH_CHECK_MS: '20' };
  const replica = await gateway.testbed.start(start, settings);
  const Health = makeClientConstructor(health, 'Health');
  const client = new Health(addresses.YARDMASTER_GRPC_LISTEN, credentials.createInsecure());
  const seen = [];
  const watch = client.watch({ service: '' });
  watch.on('data', ({ status }) => seen.push(status));
  const ended = new Promise((resolve) => watch.on('error', resolve));
  async function overHttpOnce(status) {
    await until(() => seen.at(-1) === status);
    const response = await fetch(`http://${addresses.YARDMASTER_HTTP_LISTEN}/readyz`);
    return [response.status, await response.json()];
  }

  try {
    expect(await overHttpOnce('SERVING')).toEqual([200, { status: 'SERVING' }]);
    const recover = requireForReadiness(() => 'Postgres does not answer.');
    expect(await overHttpOnce('NOT_SERVING')).toEqual([503, { status: 'NOT_SERVING' }]);
    recover();
    expect(await overHttpOnce('SERVING')).toEqual([200, { status: 'SERVING' }]);
  } finally {
    await replica.stop();
  }
  expect(await ended).toMatchObject({ details: expect.stringContaining('is stopping') });
  client.close();
});
