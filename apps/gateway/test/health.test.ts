import { credentials, makeClientConstructor } from '@grpc/grpc-js';
import { service } from 'grpc-health-check';
import { requireForReadiness } from '#telemetry';
import { until } from '#testing';
import { openGateway } from './gateway.js';

it('tells anyone whether it is ready, but not why not, and ends their watch at a stop', async () => {
  const gateway = await openGateway({ YARDMASTER_HEALTH_CHECK_MS: '20' });
  const Health = makeClientConstructor(service, 'Health');
  const client = new Health(gateway.yard.env.YARDMASTER_GRPC_LISTEN, credentials.createInsecure());
  const seen = [];
  const watch = client.watch({ service: '' });
  watch.on('data', ({ status }) => seen.push(status));
  const ended = new Promise((resolve) => watch.on('error', resolve));
  async function overHttpOnce(status) {
    await until(() => seen.at(-1) === status);
    const response = await fetch(`${gateway.url}/readyz`);
    return [response.status, await response.json()];
  }

  try {
    expect(await overHttpOnce('SERVING')).toEqual([200, { status: 'SERVING' }]);
    const recover = requireForReadiness(() => 'Postgres does not answer.');
    expect(await overHttpOnce('NOT_SERVING')).toEqual([503, { status: 'NOT_SERVING' }]);
    recover();
    expect(await overHttpOnce('SERVING')).toEqual([200, { status: 'SERVING' }]);
  } finally {
    await gateway.close();
  }
  expect(await ended).toMatchObject({ details: expect.stringContaining('is stopping') });
  client.close();
});
