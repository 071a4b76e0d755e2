import { execa } from 'execa';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { CONFIG, demo, record, scenario, SHOP, start } from './fixtures.js';

const open = (path) => ({ action: 'navigate', path });
const said = (text) => ({ action: 'assertText', target: { testId: 'said' }, text, match: 'exact' });
const app = (more) => ({ devCommand: { ...CONFIG.devCommand, ...more } });

test('plays every action and target, and leaves a video that starts at once', async () => {
  const list = { css: '#list' };
  const steps = [
    { action: 'waitForReady', name: 'customers' },
    { action: 'marker', title: 'Adding' },
    { action: 'fill', target: { label: 'Name' }, value: 'Acme', zoom: true },
    { action: 'select', target: { label: 'Plan' }, option: 'Professional' },
    { action: 'hover', target: { role: 'button', name: 'Add', exact: true } },
    said('hovered'),
    { action: 'press', key: 'Enter', target: { placeholder: 'Who' } },
    { action: 'waitFor', target: { text: 'No customers yet' }, state: 'hidden' },
    { action: 'assertText', target: list, text: 'Acme on Pro' },
    { action: 'press', key: 'Control+k' },
    said('palette'),
    { action: 'scroll', to: 'bottom', within: list },
    said('list scrolled'),
    { action: 'scroll', target: { text: 'The end' }, record: false },
    { ...said('page scrolled'), record: false },
    { action: 'screenshot', name: '../The end' },
    { action: 'click', target: { role: 'link', name: 'Home' } },
    { action: 'assertVisible', target: { role: 'heading', name: 'Shop' }, caption: 'Home' },
  ];
  const render = { ...CONFIG.render, width: 400, formats: ['mp4', 'webm', 'gif'] };
  const root = demo(scenario(steps, { setup: [open('/customers')] }), { render });
  const result = await record(root);
  expect(result.cause).toBeUndefined();
  expect(result).toMatchObject({
    exitCode: 0,
    screenshots: ['01-the-end.png'],
    otherFormats: ['demo.webm', 'demo.gif'],
  });
  const video = join(result.out, result.video);
  const probe = await execa`ffprobe -v error -show_streams -of json ${video}`;
  const [stream] = JSON.parse(probe.stdout).streams;
  expect(stream).toMatchObject({ codec_name: 'h264', pix_fmt: 'yuv420p', width: 400, height: 300 });
  expect(Math.round(stream.duration * 1000)).toBe(result.durationMs);
  expect(readFileSync(video).indexOf('moov')).toBeLessThan(readFileSync(video).indexOf('mdat'));
  expect(existsSync(join(root, 'cleaned-up'))).toBe(true);
});

test('a redirect out of the allowed origins fails the step, and is never followed', async () => {
  const steps = [open('/'), { action: 'click', target: { text: 'Leave' } }];
  const result = await record(demo(scenario(steps)));
  expect(result).toMatchObject({
    exitCode: 1,
    file: 'a.demo.json',
    step: 'step 2',
    video: 'demo.mp4',
    failureScreenshot: 'failure.png',
  });
  expect(result.cause).toMatch(/tried to go to http:\/\/localhost:\d+, which is not allowed/);
  expect(result.appLog).toContain('/away');
  expect(result.appLog).not.toContain('/outside');
});

test.each([
  [
    'ended with exit code 7',
    app({ args: ['-e', 'console.error("no db"); process.exit(7)'] }),
    'no db',
  ],
  [
    'did not answer at',
    app({ command: 'sh', args: ['-c', 'sleep 99'], timeoutMs: 200 }),
    undefined,
  ],
  ['there is no such program', app({ command: 'npm run dev' }), undefined],
])('an app that never comes up: %s', async (cause, config, log) => {
  const result = await record(demo(scenario([open('/')]), config));
  expect(result).toMatchObject({ exitCode: 2, cause: expect.stringContaining(cause) });
  expect(result.appLog).toBe(log);
});

test('a busy fixed port, a missing secret and a missing browser are each a sentence', async () => {
  const other = createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  const baseUrl = `http://127.0.0.1:${other.address().port}`;
  const busy = await record(demo(scenario([open('/')]), { baseUrl }));
  other.close();
  expect(busy).toMatchObject({ exitCode: 2, cause: expect.stringContaining('already listens') });

  const fill = { action: 'fill', target: { css: 'a' }, valueFrom: { env: 'NOT_SET' } };
  expect(await record(demo(scenario([fill])))).toMatchObject({
    exitCode: 2,
    cause: expect.stringContaining('a.demo.json, step 1: the secret NOT_SET is not set'),
  });

  const env = { YARDMASTER_CHROMIUM: '/nowhere' };
  expect(await record(demo(scenario([open('/')])), { env })).toMatchObject({
    exitCode: 3,
    cause: expect.stringContaining('there is no program at /nowhere'),
  });
});

test('a signal stops the app politely, with what it started', async () => {
  const script = `setsid sleep 99 & echo $! >daemon; exec "${process.execPath}" "${SHOP}"`;
  const never = { action: 'waitFor', target: { text: 'Never' }, timeoutMs: 600_000 };
  const root = demo(scenario([open('/'), never]), app({ command: 'sh', args: ['-c', script] }));
  const { child, ended } = await start(root);
  child.stdout.on('data', (text) => text.includes('step 2') && child.kill('SIGTERM'));
  expect(await ended).toMatchObject({ exitCode: 3, cause: expect.stringContaining('was stopped') });
  expect(existsSync(join(root, 'cleaned-up'))).toBe(true);
  const daemon = readFileSync(join(root, 'daemon'), 'utf8').trim();
  expect((await execa({ reject: false })`ps -o stat= -p ${daemon}`).stdout).toMatch(/^(Z.*)?$/);
});
