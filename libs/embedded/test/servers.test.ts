import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { execa } from 'execa';
import { once } from 'node:events';
import { chmod, chown, mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { ensureProgram, prepareNats, preparePostgres } from '#embedded';
import { packagePath } from '#installation';
import { freeAddress, scratchFolder, until } from '#testing';
import { commandLines } from '../src/processes.js';

const PASSWORD = `p@ss "wo$rd" \\/#`;
const NOBODY = 65534;
const isRoot = process.getuid() === 0;

let scratch;
let running = [];
beforeEach(async () => (scratch = await scratchFolder()));
afterEach(async () => {
  await Promise.all(running.map((server) => server.stop()));
  running = [];
  await scratch.remove();
});

const freePort = async () => Number((await freeAddress()).split(':')[1]);

async function optionsFor(name = 'server') {
  return { folder: join(scratch.path, name), port: await freePort(), password: PASSWORD };
}

async function start(server) {
  const started = await server.start();
  running.push(started);
  return started;
}

async function query(url, sql) {
  const client = new pg.Client(url).on('error', () => undefined);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

async function withStreams(url, use) {
  const { host, username: user, password } = new URL(url);
  const nats = await connect({ servers: host, user, pass: decodeURIComponent(password) });
  return use((await jetstreamManager(nats)).streams).finally(() => nats.close());
}

describe.each([
  {
    title: 'Postgres',
    prepare: preparePostgres,
    write: (url) => query(url, `CREATE TABLE kept AS SELECT 'testbed' AS name`),
    read: async (url) => (await query(url, 'SELECT name FROM kept'))[0].name,
    denied: /password authentication failed/,
  },
  {
    title: 'NATS',
    prepare: prepareNats,
    write: (url) => withStreams(url, (streams) => streams.add({ name: 'testbed' })),
    read: (url) => withStreams(url, async (streams) => (await streams.names().next())[0]),
    denied: /Authorization Violation/,
  },
])('$title', ({ title, prepare, write, read, denied }) => {
  it('starts again with its data after SIGKILL, in a folder with a long and odd path', async () => {
    const server = await prepare(await optionsFor(`${'long'.repeat(50)}/it's "ünusual" $HOME`));
    const first = await start(server);
    await write(server.url);

    process.kill(first.pid, 'SIGKILL');
    expect(await first.exited).toEqual({ code: null, signal: 'SIGKILL' });
    const second = await start(server);

    expect(await read(server.url)).toBe('testbed');
    await second.stop();
    expect(await second.exited).toEqual({ code: 0, signal: null });
  });

  it('refuses a wrong password, and shows the right one to no other user', async () => {
    const options = await optionsFor();
    const server = await prepare(options);
    const { pid } = await start(server);

    const wrong = Object.assign(new URL(server.url), { password: 'wrong' }).href;
    await expect(write(wrong)).rejects.toThrow(denied);
    expect((await commandLines()).get(pid)).not.toContain('p@ss');
    expect((await stat(options.folder)).mode & 0o077).toBe(0);
  });

  it("ends the server that an earlier run left in its folder, and no other folder's", async () => {
    const other = await prepare(await optionsFor('other'));
    await start(other);
    await write(other.url);
    const earlier = await prepare(await optionsFor());
    const orphan = await start(earlier);
    await write(earlier.url);

    const later = await prepare(await optionsFor());
    await start(later);

    expect(await orphan.exited).toEqual({ code: 0, signal: null });
    expect([await read(later.url), await read(other.url)]).toEqual(['testbed', 'testbed']);
  });

  it('names a port that is in use', async () => {
    const options = await optionsFor();
    const squatter = createServer().listen(options.port, '127.0.0.1').unref();
    await once(squatter, 'listening');

    await expect(start(await prepare(options))).rejects.toMatchObject({
      reason: 'PORT_IN_USE',
      message: expect.stringContaining(`${title} cannot listen on port ${options.port}`),
    });
    squatter.close();
  });
});

describe('Postgres', () => {
  it('is durable, speaks UTF-8, and listens on loopback alone', async () => {
    const server = await preparePostgres(await optionsFor());
    await start(server);

    const rows = await query(server.url, 'SHOW ALL');
    expect(Object.fromEntries(rows.map((row) => [row.name, row.setting]))).toMatchObject({
      fsync: 'on',
      synchronous_commit: 'on',
      server_encoding: 'UTF8',
      listen_addresses: '127.0.0.1',
      unix_socket_directories: '',
      max_connections: '200',
    });
    expect(await query(server.url, `SELECT lower('Ä')`)).toEqual([{ lower: 'ä' }]);
  });

  it('ends a busy backend that outlived its killed server', async () => {
    const server = await preparePostgres(await optionsFor());
    const first = await start(server);
    const busy = query(server.url, 'DO $$ BEGIN LOOP END LOOP; END $$').catch((error) => error);
    const backends = `SELECT FROM pg_stat_activity WHERE query LIKE 'DO %'`;
    await until(async () => (await query(server.url, backends)).length);

    process.kill(first.pid, 'SIGKILL');
    await first.exited;
    await start(server);

    expect(await busy).toHaveProperty('message');
    expect(await query(server.url, backends)).toEqual([]);
  });

  it("spares a stranger who has the lock file's process id", async () => {
    const options = await optionsFor();
    const server = await preparePostgres(options);
    const lock = join(options.folder, 'data/postmaster.pid');
    const { uid, gid } = await stat(dirname(lock));
    const stranger = execa('sleep', ['600'], { cwd: '/', uid, gid, reject: false });
    await writeFile(lock, `${stranger.pid}\n`);

    await start(server);

    stranger.kill('SIGUSR2');
    expect((await stranger).signal).toBe('SIGUSR2');
  });

  it('starts afresh after a first start that was killed half way', async () => {
    const options = await optionsFor();
    await mkdir(join(options.folder, 'creating-abc/data/base'), { recursive: true });

    await start(await preparePostgres(options));

    expect(await readdir(options.folder)).not.toContain('creating-abc');
  });

  it('explains a folder made by another major version, and leaves it alone', async () => {
    const options = await optionsFor();
    await mkdir(join(options.folder, 'data'), { recursive: true });
    await writeFile(join(options.folder, 'data/PG_VERSION'), '10\n');

    await expect(preparePostgres(options)).rejects.toThrow(
      /made by Postgres 10, but this machine has \d+.*; install Postgres 10/,
    );
    expect(await readdir(join(options.folder, 'data'))).toEqual(['PG_VERSION']);
  });
});

(isRoot ? describe : describe.skip)('as root', () => {
  it('runs Postgres as another user, and leaves the folders above it closed', async () => {
    const options = await optionsFor();
    const server = await preparePostgres(options);
    await start(server);

    await query(server.url, `CREATE TABLE who (id int); COPY who FROM PROGRAM 'id -u'`);
    expect((await query(server.url, 'TABLE who'))[0].id).toBeGreaterThan(0);
    for (const folder of [scratch.path, options.folder]) {
      expect(await stat(folder)).toMatchObject({ uid: 0, mode: 0o40700 });
    }
  });

  it('works for an ordinary user too', async () => {
    await chmod(scratch.path, 0o755);
    const home = join(scratch.path, 'home');
    await mkdir(home);
    await chown(home, NOBODY, NOBODY);
    const programs = await Promise.all(['postgres', 'nats-server'].map((n) => ensureProgram(n)));
    // That user may be unable to read this checkout, so the script gives up root once it is loaded.
    const script = `
      import { prepareNats, preparePostgres } from '#embedded';
      process.chdir(process.env.HOME);
      process.setgroups([]); process.setgid(${NOBODY}); process.setuid(${NOBODY});
      for (const [prepare, port] of [[preparePostgres, ${await freePort()}], [prepareNats, ${await freePort()}]]) {
        const server = await (await prepare({ folder: prepare.name, port, password: 'p' })).start();
        await server.stop();
        console.log((await server.exited).code);
      }`;

    const { stdout } = await execa('node', ['--input-type=module', '--eval', script], {
      cwd: packagePath(),
      env: {
        HOME: home,
        PATH: [...programs.map(({ path }) => dirname(path)), process.env.PATH].join(':'),
      },
    });

    expect(stdout).toBe('0\n0');
    expect((await stat(join(home, 'preparePostgres/data'))).uid).toBe(NOBODY);
  });
});
