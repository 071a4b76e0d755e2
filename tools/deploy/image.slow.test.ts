import { jest } from '@jest/globals';
import { execa } from 'execa';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SERVICE_NAMES } from '#installation';
import { createRepository, eventually, openTestbed, scratchFolder } from '#testing';
import { render } from './helm.js';
import { buildImages, serveDockerApi } from './podman.js';
import { Pods } from './pods.js';

jest.setTimeout(1_800_000);
const TIMEOUT_MS = 180_000;

const POOL = 'pool-general';
const running = new Map();
let scratch, testbed, pods, stopDockerApi;

beforeAll(async () => {
  scratch = await scratchFolder();
  const images = await buildImages(scratch.path);
  stopDockerApi = await serveDockerApi(scratch.path);
  testbed = await openTestbed();

  const shared = join(scratch.path, 'shared');
  await createRepository(join(shared, 'shop'));
  await execa`chown -R 10001:10001 ${shared}`;
  const withRepository = {
    volumes: [{ name: 'shared', hostPath: { path: shared } }],
    volumeMounts: [{ name: 'shared', mountPath: '/srv' }],
  };
  const objects = await render({
    images,
    postgres: { urlSecret: 'postgres' },
    nats: { urlSecret: 'nats', prefix: testbed.env.YARDMASTER_NATS_PREFIX },
    internalTls: { enabled: true },
    services: { release: withRepository },
    pools: {
      general: { withoutSandbox: 'allow', tags: ['linux'], projects: ['SHOP'], ...withRepository },
    },
  });
  const secret = (name, url) => ({ kind: 'Secret', metadata: { name }, data: { url: btoa(url) } });
  const stores = [
    secret('postgres', testbed.env.YARDMASTER_DATABASE_URL),
    secret('nats', testbed.env.YARDMASTER_NATS_URL),
  ];
  pods = new Pods([...objects, ...stores], scratch.path);

  // The runner starts before the services, as it may on a cluster.
  for (const name of [POOL, ...SERVICE_NAMES]) running.set(name, await pods.start(name));
  for (const name of running.keys()) {
    await eventually(() => pods.probe(name, 'readinessProbe'), TIMEOUT_MS);
    await pods.probe(name, 'livenessProbe');
  }
});

afterAll(async () => {
  for (const container of running.values()) await container.stop();
  await stopDockerApi?.();
  await testbed?.close();
  await scratch?.remove();
});

/** Runs a command in the gateway's pod, as `kubectl exec` does. */
async function yardmaster(...args) {
  const { exitCode, stdout, stderr } = await running
    .get('gateway')
    .exec(['yardmaster', ...args, '--json']);
  if (exitCode !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

test('the images are not root, and have what a runner needs and no key of the services', async () => {
  const inRunner = async (script) => (await running.get(POOL).exec(['sh', '-c', script])).output;
  expect((await running.get('board').exec(['id', '-u'])).stdout.trim()).toBe('10001');
  expect((await inRunner('id -u')).trim()).toBe('10001');
  expect(await inRunner('cat /proc/mounts')).toMatch(/^\S+ \/ \S+ ro,/m);
  expect((await inRunner('ls /etc/yardmaster/tls')).trim()).toBe('ca.crt');
  expect(await inRunner('bwrap --version && ffmpeg -version && chromium --version')).toMatch(
    /Chromium \d+/,
  );
});

test('the gateway serves the board, and gives the link that the notes promise', async () => {
  expect((await yardmaster('login-link')).url).toMatch(/^https:\/\/localhost:7400\/sign-in#/);
  const page = await running
    .get(POOL)
    .exec([
      ...[
        'curl',
        '--silent',
        '--cacert',
        '/etc/yardmaster/tls/ca.crt',
        '--header',
        'Host: localhost',
      ],
      'https://yardmaster-web.yard.svc:7400/',
    ]);
  expect(page.stdout).toContain('<script');
});

test('a pod that is told to stop finishes its round and leaves, and the next takes the card to its merge', async () => {
  const agent = 'until [ -e /srv/go ]; do sleep 0.1; done; echo "$YARDMASTER_CARD" > greeting.txt';
  await yardmaster(
    ...['project', 'create', 'SHOP', '--repo', '/srv/shop', '--auto-merge'],
    ...['--agent-command', agent, '--check', 'test -s greeting.txt'],
  );
  const { key } = await yardmaster('card', 'add', 'SHOP', 'Write a greeting', '--tag', 'linux');
  await yardmaster('card', 'run', key);
  const card = () => yardmaster('card', 'show', key);
  await eventually(async () => expect((await card()).rounds[0].phase).toBe('running'), TIMEOUT_MS);

  const stopped = running.get(POOL).stop({ timeout: TIMEOUT_MS });
  await eventually(() =>
    expect(pods.probe(POOL, 'readinessProbe')).rejects.toThrow('shutting down'),
  );
  await writeFile(join(scratch.path, 'shared/go'), '');
  await stopped;
  expect(JSON.stringify(await yardmaster('runner', 'list'))).not.toContain('general');

  running.set(POOL, await pods.start(POOL));
  await eventually(
    async () => expect(await card()).toMatchObject({ column: 'completed' }),
    TIMEOUT_MS,
  );
  expect((await card()).rounds).toHaveLength(1);
  const merged = await running.get('release').exec('git -C /srv/shop show main:greeting.txt');
  expect(merged.stdout.trim()).toBe(key);
});
