import { execa } from 'execa';
import getPort from 'get-port';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '#installation';
import { until } from '#testing';
import {
  demo,
  record,
  repository,
  SAMPLES,
  scenario,
  SHOP,
  start,
  withSamples,
} from './fixtures.js';

const yardmaster = (cwd, ...args) =>
  execa(process.execPath, [packagePath('bin/yardmaster.js'), 'demo', ...args], {
    cwd,
    reject: false,
  });
const port = async () => `--port=${await getPort({ host: '127.0.0.1' })}`;

withSamples('the sample files beside the checkout pass and fail as they should', async () => {
  const fixture = join(SAMPLES, 'demoflow-action/test/fixture');
  const root = repository({
    'demoflow.config.json': readFileSync(join(fixture, 'demoflow.config.json')),
    'server.mjs': `import ${JSON.stringify(SHOP)};`,
  });
  const run = async (name) =>
    yardmaster(root, 'run', join(fixture, `demoflow/${name}.demo.json`), await port());

  expect(await run('passing')).toMatchObject({ exitCode: 0 });
  const failing = await run('failing');
  expect(failing.exitCode).toBe(1);
  expect(failing.stderr).toContain('step 3: the heading "Customers" should contain "Clients"');
  for (const file of ['passing/demo.mp4', 'failing/demo.mp4', 'failing/failure.png']) {
    expect(existsSync(join(root, 'demoflow/artifacts', file))).toBe(true);
  }
});

test('idle time is cut, and a hold is not', async () => {
  const steps = [
    { action: 'navigate', path: '/', hold: 2000 },
    { action: 'wait', ms: 5000 },
  ];
  const root = demo(scenario(steps, { device: 'phone', viewport: undefined }));
  const { stdout } = await yardmaster(root, 'run', 'a.demo.json', await port(), '--json');
  expect(JSON.parse(stdout).durationMs).toBeGreaterThan(2000);
  expect(JSON.parse(stdout).durationMs).toBeLessThan(5000);
});

test('a new tab cannot leave the allowed origins either', async () => {
  const steps = [
    { action: 'navigate', path: '/' },
    { action: 'click', target: { text: 'Pop' } },
    { action: 'wait', ms: 5000 },
  ];
  const result = await record(demo(scenario(steps)));
  expect(result.cause).toContain('which is not allowed');
  expect(result.appLog).not.toContain('/outside');
});

test('the app is stopped even if the recorder is killed', async () => {
  const root = demo(scenario([{ action: 'wait', ms: 5000 }]));
  const { child, ended } = await start(root);
  child.stdout.on('data', (text) => text.includes('step 1') && child.kill('SIGKILL'));
  expect((await ended).status).toBeUndefined();
  await until(() => existsSync(join(root, 'cleaned-up')));
});

test.each([
  [['validate', 'a.demo.json'], 'a.demo.json, step 1: the action "tap" is unknown'],
  [['run', 'a.demo.json'], 'a.demo.json, step 1: the action "tap" is unknown'],
  [['run', 'a.demo.json', '--port=x'], 'whole number'],
])('bad input to %j exits 2', async (args, cause) => {
  const result = await yardmaster(demo(scenario([{ action: 'tap' }])), ...args);
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
});
