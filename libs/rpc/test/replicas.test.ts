import { jest } from '@jest/globals';
import { TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';

let records = [];
jest.unstable_mockModule('node:dns/promises', () => ({
  lookup: async () => records.map((address) => ({ address })),
}));
const { Connection } = await import('#rpc');
const { freeAddress, until } = await import('#testing');
const { serveFake } = await import('../../testing/src/fake-peer.js');

// Only Linux has a second loopback address without being given one.
const onLinux = process.platform === 'linux' ? it : it.skip;

onLinux('finds a replica that is added to a name, while the first is still up', async () => {
  const [, port] = (await freeAddress()).split(':');
  const answered = new Set();
  const hosts = ['127.0.0.1', '127.0.0.2'];
  const stops = await Promise.all(
    hosts.map((host) => {
      const appendTranscript = async () => (answered.add(host), {});
      return serveFake(`${host}:${port}`, [[TranscriptServiceDefinition, { appendTranscript }]]);
    }),
  );
  const connection = new Connection(`fleet.invalid:${port}`, { peer: 'Fleet', internal: {} });
  const call = () => connection.client(TranscriptServiceDefinition).appendTranscript({});
  try {
    await expect(call()).rejects.toMatchObject({ reason: 'UNREACHABLE' });
    records = hosts.slice(0, 1);
    await until(call);
    records = hosts;
    await until(async () => (await call()) && answered.size === 2);
  } finally {
    connection.close();
    for (const stop of stops) await stop();
  }
});
