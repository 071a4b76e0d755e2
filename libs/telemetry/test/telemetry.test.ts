import { jest } from '@jest/globals';
import { execa } from 'execa';
import { packagePath } from '#installation';
import { createLogger } from '#telemetry';
import { gauge, Readings } from '#telemetry/metrics';
import { hasPromtool, promtool, readMetrics } from '#testing';

describe('a reading', () => {
  const apples = gauge('apples', 'Apples.', ['kind']);
  const pears = gauge('pears', 'Pears.', ['kind']);
  const open = () => new Readings('orchard', createLogger('test', 'silent'));
  let readings;
  beforeEach(() => (readings = open()));
  afterEach(() => readings.close());

  it('leaves no old value behind when it fails, and spares the others', async () => {
    const answers = [[[apples, {}, 3]]];
    readings.add('apples', async () => answers.pop() ?? Promise.reject(new Error('away')));
    readings.add('pears', async () => [[pears, {}, 2]]);
    expect((await readMetrics())('apples')).toBe(3);

    const metric = await readMetrics();
    expect([metric('apples'), metric('pears')]).toEqual([undefined, 2]);
    expect(metric('reading_success', { reading: 'apples' })).toBe(0);
  });

  it('is given up when it hangs, and is not begun again meanwhile', async () => {
    let begun = 0;
    readings.add('apples', () => new Promise(() => (begun += 1)));
    jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'hrtime', 'performance'] });
    const hanging = readMetrics();
    await jest.runOnlyPendingTimersAsync().finally(() => jest.useRealTimers());
    expect((await hanging)('reading_success')).toBe(0);
    expect((await readMetrics())('reading_success')).toBe(0);
    expect(begun).toBe(1);
  });

  it('counts once for replicas in one process, and goes with the last', async () => {
    const replica = open();
    for (const each of [readings, replica]) each.add('apples', async () => [[apples, {}, 3]]);
    expect((await readMetrics())('apples')).toBe(3);
    replica.close();
    expect((await readMetrics())('apples')).toBe(3);
    readings.close();
    expect((await readMetrics())('apples')).toBeUndefined();
  });
});

it('loads no exporter and traces nothing until an endpoint is named', async () => {
  const program = `
    import { createRequire } from 'node:module';
    import { currentTraceparent, inSpan, startTelemetry } from '#telemetry';
    await startTelemetry('test');
    const traced = await inSpan('work', {}, async () => currentTraceparent() !== '');
    const loaded = Object.keys(createRequire(import.meta.url).cache);
    const has = (name) => loaded.some((file) => file.includes(name));
    console.error(JSON.stringify({ traced, sdk: has('sdk-node'), prometheus: has('prom-client') }));`;
  async function run(env) {
    const options = { cwd: packagePath('.'), extendEnv: false, env, input: program };
    const { stderr } = await execa(process.execPath, ['--input-type=module'], options);
    return JSON.parse(stderr);
  }
  // With the console as its exporter, even the run that traces opens no connection.
  const env = { OTEL_TRACES_EXPORTER: 'console' };
  expect(await run(env)).toEqual({ traced: false, sdk: false, prometheus: false });
  const named = { ...env, OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:0' };
  expect(await run(named)).toEqual({ traced: true, sdk: true, prometheus: false });
});

(hasPromtool ? it : it.skip)('has alerts that fire when they should, and only then', async () => {
  const rules = packagePath('deploy/helm/yardmaster/files/alerts.yaml');
  await promtool(['check', 'rules', rules]);
  await promtool(['test', 'rules', packagePath('libs/telemetry/test/alerts.yaml')]);
});
