import { until } from '#testing';
import { startRunner } from '../src/main.js';
import { Rig } from './rig.js';

test('a drained runner leaves only after a new connection has said that it holds and takes nothing', async () => {
  const rig = await new Rig().open();
  const { home, programs, gateway } = rig;
  const runner = await startRunner({ home, programs, url: gateway.address, token: gateway.token });
  try {
    await until(() => gateway.stream);
    await runner.drain();
    expect(gateway.stream.first).toMatchObject({
      attempts: [],
      advertisement: { unavailable: expect.stringContaining('shutting down') },
    });
  } finally {
    await runner.stop();
    await rig.close();
  }
});
