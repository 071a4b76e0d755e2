import { execa } from 'execa';
import getPort from 'get-port';
import { randomBytes } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import retry from 'p-retry';
import pg from 'pg';
import { prepareNats, preparePostgres } from '#embedded';
import { Git } from '#git';
import { packagePath } from '#installation';
import { Connection } from '#rpc';

/** Repeats a probe until it returns something. It is for waiting, never for timing. */
export function until(probe) {
  const attempt = async () => (await probe()) || Promise.reject(new Error(`Never true: ${probe}`));
  return retry(attempt, { retries: Infinity, maxRetryTime: 300_000, minTimeout: 100, factor: 1 });
}

/** A Postgres with durability on, a NATS and a folder, for one benchmark. */
export async function openRig({ quick }) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'yardmaster-bench-')));
  const closers = [() => rm(folder, { recursive: true, force: true, maxRetries: 3 })];
  const serve = async (prepare) => {
    const port = await getPort({ host: '127.0.0.1' });
    const password = randomBytes(16).toString('hex');
    const server = await prepare({ folder: join(folder, prepare.name), port, password });
    const running = await server.start();
    closers.unshift(() => running.stop());
    return server.url;
  };
  const env = {
    PATH: process.env.PATH,
    HOME: process.env.HOME,
    YARDMASTER_CACHE: process.env.YARDMASTER_CACHE,
    YARDMASTER_HOME: join(folder, 'home'),
    YARDMASTER_DATABASE_URL: await serve(preparePostgres),
    YARDMASTER_NATS_URL: await serve(prepareNats),
  };
  const run = (args, options) =>
    execa(process.execPath, [packagePath('bin/yardmaster.js'), ...args], {
      env,
      extendEnv: false,
      ...options,
    });
  const cli = async (...args) => JSON.parse((await run([...args, '--json'])).stdout);
  const database = new pg.Pool({ connectionString: env.YARDMASTER_DATABASE_URL });
  closers.unshift(() => database.end());

  const over = new AbortController();
  setMaxListeners(0, over.signal);
  let gateway;

  /** Returns a function that makes gRPC clients of the gateway, on a connection of their own. */
  function connect(token) {
    const connection = new Connection(gateway, { peer: 'The gateway', token });
    closers.unshift(() => connection.close());
    return (definition) => connection.client(definition);
  }

  /** Resolves once the command has said that it is ready. */
  async function start(args, env) {
    const running = run([...args, '--json'], { env, reject: false, forceKillAfterDelay: false });
    const [printed] = await Promise.race([
      once(running.stdout, 'data'),
      running.then(({ stderr }) => Promise.reject(new Error(`${args[0]} has ended: ${stderr}`))),
    ]);
    async function stop() {
      running.kill('SIGINT');
      await running;
      await run(['runner', 'stop-agents'], { env });
    }
    return { ...JSON.parse(printed), pid: running.pid, stop };
  }

  let up;
  async function launch(...args) {
    up = await start(['up', '--port', '0', ...args], env);
    gateway = up.grpc;
    return up;
  }
  const down = async () => void (await up?.stop());
  closers.unshift(down);

  return {
    quick,
    folder,
    database,
    databaseUrl: env.YARDMASTER_DATABASE_URL,
    /** Aborted when the benchmark is over. */
    signal: over.signal,
    env,
    cli,
    connect,

    launch,
    down,

    /** Starts `yardmaster up`, and connects to it as its admin. */
    async up(...args) {
      await launch(...args);
      await cli('project', 'list');
      const { token } = JSON.parse(await readFile(join(env.YARDMASTER_HOME, 'login.json'), 'utf8'));
      return connect(token);
    },

    /** Starts a further runner, with a home of its own. */
    async startRunner(...args) {
      const { token } = await cli('runner', 'token');
      const own = { ...env, YARDMASTER_HOME: await mkdtemp(join(folder, 'runner-')) };
      const runner = await start(
        ['runner', 'start', '--url', gateway, '--token', token, ...args],
        own,
      );
      closers.unshift(runner.stop);
    },

    /** A repository with one small file. */
    async repository(name = 'repository') {
      const git = new Git(join(folder, name));
      await mkdir(git.folder);
      await writeFile(join(git.folder, 'README.md'), '# Benchmark\n');
      await git.run(['init', '--initial-branch', 'main']);
      await git.run(['add', '.']);
      await git.run(['commit', '--message', 'Start']);
      return git.folder;
    },

    async close() {
      over.abort();
      for (const close of closers) await close();
    },
  };
}
