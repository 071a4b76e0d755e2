import { whyUnready } from '#telemetry';
import { eventually, until } from '#testing';
import { startRunner } from '../src/main.js';
import { commit, Rig, WAIT } from './rig.js';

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

test('an ephemeral runner waits for its server, and at the end of its drain saves all work and leaves', async () => {
  const rig = await new Rig().open();
  const { home, programs, gateway } = rig;
  gateway.stop();
  const options = { home, programs, url: gateway.address, token: gateway.token };
  const starting = startRunner({ ...options, ephemeral: true, drainSeconds: 0 });
  await gateway.start();
  const runner = await starting;
  try {
    await eventually(async () => expect(await whyUnready()).toEqual([]));
    const [idle, busy] = [rig.card(), rig.card()];
    const working = busy.round(`${commit('early')}; echo late >draft; echo ready; ${WAIT}`);
    await Promise.all([idle.round('echo half >draft; exit 2').ended(), working.printed('ready')]);

    const drained = runner.drain();
    expect(await whyUnready()).toEqual([expect.stringContaining('shutting down')]);
    await drained;

    expect(await idle.file('draft', (await idle.savedRefs())[0])).toBe('half');
    expect(await busy.files((await busy.savedRefs())[0])).toEqual(['draft', 'early']);
    // There is no outcome, so the job starts again elsewhere.
    expect(working.outcome).toBeUndefined();
    expect(gateway.credential).toBeUndefined();
  } finally {
    await runner.stop();
    await rig.close();
  }
});
