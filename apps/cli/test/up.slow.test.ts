import { execa } from 'execa';
import { once } from 'node:events';
import { readFile, rename, stat, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { SERVICE_NAMES } from '#installation';
import {
  createRepository,
  eventually,
  freeAddress,
  prepareInstallation,
  startInstallation,
  until,
} from '#testing';
import { identify } from '../src/home/process-identity.js';
import { expectRefusal } from './refusal.js';

let installation;

async function pids(): Promise<Record<string, number>> {
  const { processes } = await installation.cli('status');
  return Object.fromEntries(processes.map(({ name, pid }) => [name, pid]));
}
const stillRunning = (all) => Object.values<number>(all).filter(identify);
const listen = async (port) => {
  const server = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
  await once(server, 'listening');
  return server;
};

describe('with a private Postgres and NATS', () => {
  beforeAll(async () => {
    installation = await startInstallation({ embedded: true });
    await createRepository(join(installation.folder, 'repo'));
    await installation.cli('project', 'create', 'C', '--repo', 'repo');
    await installation.cli('card', 'add', 'C', 'Kept');
  }, 180_000);
  afterAll(() => installation.close());

  test('status names every process, and the services share one', async () => {
    const all = await pids();

    expect(Object.keys(all).sort()).toEqual(
      [...SERVICE_NAMES, 'nats', 'postgres', 'runner'].sort(),
    );
    expect(new Set(stillRunning(all)).size).toBe(4);
    expect(await installation.cli('status')).toMatchObject({
      ready: true,
      url: installation.url,
      grpc: installation.grpc,
    });
    expect(await installation.cli('runner', 'list')).toMatchObject([{ connected: true }]);
  });

  test('each sign-in link is new, and the login of the CLI is kept while it is good', async () => {
    const loginFile = join(installation.home, 'login.json');
    const login = await readFile(loginFile, 'utf8');
    const first = await installation.cli('login-link');
    expect(first.url.startsWith(`${installation.url}/sign-in#`)).toBe(true);
    expect(await readFile(loginFile, 'utf8')).toBe(login);

    await writeFile(loginFile, JSON.stringify({ token: 'ym_login_expired' }));
    expect((await installation.cli('login-link')).url).not.toBe(first.url);
  });

  test("secrets are for the owner alone, and in no process's arguments or environment", async () => {
    const mode = async (path) => (await stat(join(installation.home, path))).mode & 0o777;
    expect(await Promise.all(['.', 'secrets.json', 'login.json'].map(mode))).toEqual([
      0o700, 0o600, 0o600,
    ]);

    const secrets = Object.values(
      JSON.parse(await readFile(join(installation.home, 'secrets.json'), 'utf8')),
    );
    const { stdout } = await execa('ps', ['eww', '-p', Object.values(await pids()).join()]);
    expect(stdout).toContain(`YARDMASTER_HOME=${installation.home}`);
    expect(secrets).toHaveLength(3);
    for (const secret of secrets) expect(stdout).not.toContain(secret);
  });

  test('a second up on the folder is refused, and disturbs nothing', async () => {
    const before = await pids();
    expectRefusal(await installation.raw(['up', '--port', '0']), /already running in/);
    expect(await pids()).toEqual(before);
  });

  test.each(['runner', 'board', 'postgres', 'nats'])('%s is restarted if killed', async (name) => {
    const before = await pids();

    process.kill(before[name], 'SIGKILL');

    await eventually(async () => expect((await pids())[name]).not.toBe(before[name]));
    expect(stillRunning(await pids())).toHaveLength(SERVICE_NAMES.length + 3);
    await eventually(async () =>
      expect((await installation.cli('card', 'show', 'C-1')).title).toBe('Kept'),
    );
  });

  test('a restart that keeps failing is reported with its cause, and then succeeds', async () => {
    const { pid: supervisor } = await installation.cli('status');
    const { gateway } = await pids();
    process.kill(supervisor, 'SIGSTOP');
    process.kill(gateway, 'SIGKILL');
    const squatter = await until(() => listen(new URL(installation.url).port));
    process.kill(supervisor, 'SIGCONT');

    await eventually(async () =>
      expectRefusal(await installation.raw(['status']), /restarting .*in use/),
    );
    squatter.close();

    await until(pids);
  });

  test('the next up ends what a killed one left, and nothing else', async () => {
    const before = await pids();
    const { url, grpc } = installation;
    await installation.stop('SIGKILL');
    expectRefusal(await installation.raw(['status']), /not running/);
    // As after a reboot: another program has the id that the runner had.
    const bystander = execa('sleep', ['600'], { reject: false });
    const stateFile = join(installation.home, 'run/state.json');
    const state = await readFile(stateFile, 'utf8');
    await writeFile(
      stateFile,
      state.replace(`"pid": ${before.runner},`, `"pid": ${bystander.pid},`),
    );

    await installation.up();

    const survived = identify(bystander.pid);
    bystander.kill();
    expect(survived).toBeDefined();
    await eventually(() => expect(stillRunning(before)).toEqual([]));
    expect(installation).toMatchObject({ url, grpc });
    expect((await installation.cli('card', 'show', 'C-1')).title).toBe('Kept');
    expect(await installation.cli('runner', 'list')).toHaveLength(1);
  });

  test('its runner leaves no token behind, and enrols afresh if it is revoked', async () => {
    expect(await installation.cli('runner', 'token', 'list')).toEqual([]);
    const [{ id }] = await installation.cli('runner', 'list');

    await installation.cli('runner', 'revoke', id);

    await eventually(async () =>
      expect(await installation.cli('runner', 'list')).toMatchObject([
        { id: expect.not.stringMatching(id), connected: true },
      ]),
    );
    await until(pids);
    expect((await installation.stop()).stderr).toMatch(
      /^Restarting the runner\. This runner was revoked/,
    );
    await installation.up();
  });

  test('Ctrl-C stops every process', async () => {
    const all = await pids();
    expect(await installation.stop('SIGINT')).toMatchObject({ exitCode: 0, stderr: '' });
    expect(stillRunning(all)).toEqual([]);
  });

  test('secrets that are lost are not made again over the data', async () => {
    const secrets = join(installation.home, 'secrets.json');
    await rename(secrets, `${secrets}.away`);
    expectRefusal(await installation.raw(['up', '--port', '0']), /secrets.json is missing.*backup/);
    await expect(stat(secrets)).rejects.toThrow('ENOENT');
  });
});

describe('with configured servers', () => {
  beforeEach(async () => (installation = await prepareInstallation()));
  afterEach(() => installation.close());

  test('--split gives each service a process; of two that start together, one runs', async () => {
    const starts = await Promise.allSettled(
      [1, 2].map(() => installation.up(['--split', '--no-runner'])),
    );

    expect(starts.find(({ reason }) => reason)?.reason.message).toMatch(/already running/);
    const all = await pids();
    expect(Object.keys(all)).toEqual(SERVICE_NAMES);
    expect(new Set(stillRunning(all)).size).toBe(SERVICE_NAMES.length);
    expect(await installation.cli('project', 'list')).toEqual([]);
  });

  test("a pool's token reaches the services, and is in no process's environment", async () => {
    const token = 't'.repeat(40);
    Object.assign(installation.env, {
      YARDMASTER_RUNNER_POOLS: '{"spare": {}}',
      YARDMASTER_POOL_SPARE_TOKEN: token,
    });
    await installation.up();
    const { stdout } = await execa('ps', ['eww', '-p', Object.values(await pids()).join()]);
    expect(stdout).toContain('YARDMASTER_RUNNER_POOLS=');
    expect(stdout).not.toContain(token);
  });

  test('a port in use is refused', async () => {
    const [, port] = (await freeAddress()).split(':');
    const squatter = await listen(port);
    const result = await installation.raw(['up', '--port', port]);
    squatter.close();
    expectRefusal(result, new RegExp(`^Port ${port} is in use; .*--port`));
  });

  test('a start that fails ends up with the cause', async () => {
    const up = (env) => installation.raw(['up', '--json', '--port', '0'], { env });
    const absent = `nats://${await freeAddress()}`;
    expectRefusal(await up({ YARDMASTER_NATS_URL: absent }), /NATS cannot be reached/);
    expectRefusal(await up({ YARDMASTER_OUTBOX_SWEEP_MS: 'soon' }), /OUTBOX_SWEEP_MS is wrong/);
  });

  test('serve runs one service from the environment, until SIGTERM', async () => {
    const env = {
      YARDMASTER_ENCRYPTION_KEY: 'k'.repeat(32),
      YARDMASTER_HTTP_LISTEN: await freeAddress(),
      YARDMASTER_GRPC_LISTEN: await freeAddress(),
    };
    for (const name of SERVICE_NAMES)
      env[`YARDMASTER_${name.toUpperCase()}_ADDRESS`] = await freeAddress();

    const gateway = installation.raw(['serve', 'gateway'], { env });

    await eventually(async () => {
      expect((await installation.raw(['login-link'], { env })).stdout).toContain(
        env.YARDMASTER_HTTP_LISTEN,
      );
    });
    gateway.kill('SIGTERM');
    expect((await gateway).exitCode).toBe(0);
  });
});
