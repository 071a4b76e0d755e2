import { execa } from 'execa';
import { once, setMaxListeners } from 'node:events';
import { mkdtemp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { packagePath } from '#installation';
import { Connection, type ServiceDefinition } from '#rpc';
import {
  createRepository,
  registryAccess,
  scratchFolder,
  startStore,
  until as waitUntil,
} from '#testing';

/** Repeats a probe for up to five minutes. Use it for waiting, never for timing. */
export const until = <T>(probe: () => Promise<T>) => waitUntil(probe, 300_000);

export type Environment = Awaited<ReturnType<typeof openEnvironment>>;
export type ClientFactory = ReturnType<Environment['connect']>;

/** Gives one benchmark a Postgres with durability on, a NATS and a folder. */
export async function openEnvironment({ quick = false } = {}) {
  const { path: folder, remove } = await scratchFolder();
  const closers: (() => unknown)[] = [remove];
  async function serve(name: 'postgres' | 'nats') {
    const { url, stop } = await startStore(name, folder);
    closers.unshift(stop);
    return url;
  }
  const home = join(folder, 'home');
  const databaseUrl = await serve('postgres');
  const env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    HOME: process.env.HOME,
    ...registryAccess(),
    YARDMASTER_CACHE: process.env.YARDMASTER_CACHE,
    YARDMASTER_HOME: home,
    YARDMASTER_DATABASE_URL: databaseUrl,
    YARDMASTER_NATS_URL: await serve('nats'),
  };
  const run = (args: string[], variables = env) =>
    execa(process.execPath, [packagePath('bin/yardmaster.js'), ...args, '--json'], {
      env: variables,
      extendEnv: false,
      reject: false,
      forceKillAfterDelay: false,
    });
  async function cli<T>(...args: string[]) {
    const { failed, stdout, stderr } = await run(args);
    if (failed) throw new Error(stderr);
    return JSON.parse(stdout) as T;
  }
  const database = new pg.Pool({ connectionString: databaseUrl });
  closers.unshift(() => database.end());

  const over = new AbortController();
  setMaxListeners(0, over.signal);
  let gateway = '';

  /** Returns a function that makes gRPC clients of the gateway, on a connection of their own. */
  function connect(token: string) {
    const connection = new Connection(gateway, { peer: 'The gateway', token });
    closers.unshift(() => connection.close());
    return <D extends ServiceDefinition>(definition: D) => connection.client(definition);
  }

  /** Resolves once the command has said that it is ready. */
  async function start(args: string[], variables: NodeJS.ProcessEnv) {
    const running = run(args, variables);
    const [printed] = await Promise.race([
      once(running.stdout, 'data') as Promise<[Buffer]>,
      running.then(({ stderr }) => Promise.reject(new Error(`${args[0]} has ended: ${stderr}`))),
    ]);
    async function stop() {
      running.kill('SIGINT');
      await running;
      await run(['runner', 'stop-agents'], variables);
    }
    return { printed: String(printed), pid: running.pid, stop };
  }

  let up: Awaited<ReturnType<typeof start>> | undefined;
  /** Starts `yardmaster up`, and returns its process id. */
  async function launch(...args: string[]) {
    up = await start(['up', '--port', '0', ...args], env);
    gateway = (JSON.parse(up.printed) as { grpc: string }).grpc;
    return up.pid;
  }
  const down = async () => void (await up?.stop());
  closers.unshift(down);

  return {
    quick,
    folder,
    database,
    databaseUrl,
    home,
    /** Aborted when the benchmark is over. */
    signal: over.signal,
    env,
    cli,
    connect,
    launch,
    down,

    /** Starts `yardmaster up`, and connects to it as its admin. */
    async up(...args: string[]) {
      await launch(...args);
      // The first command signs in, and saves its login.
      await cli('project', 'list');
      const login = await readFile(join(home, 'login.json'), 'utf8');
      return connect((JSON.parse(login) as { token: string }).token);
    },

    /** Starts a further runner, with a home of its own. */
    async startRunner(...args: string[]) {
      const { token } = await cli<{ token: string }>('runner', 'token');
      const own = { ...env, YARDMASTER_HOME: await mkdtemp(join(folder, 'runner-')) };
      const runner = await start(
        ['runner', 'start', '--url', gateway, '--token', token, ...args],
        own,
      );
      closers.unshift(runner.stop);
    },

    /** Makes a repository with one small file, and returns its path. */
    repository: async (name = 'repository') => (await createRepository(join(folder, name))).folder,

    /** Creates the project B in the simple preset, with every agent being this command. */
    async createProject(agentCommand: string) {
      const repository = await this.repository();
      await cli('project', 'create', 'B', '--repo', repository, '--agent-command', agentCommand);
      return repository;
    },

    /** Counts the rows of a table, whose name may be followed by a WHERE clause. */
    async count(from: string) {
      const sql = `SELECT count(*)::int FROM ${from}`;
      return (await database.query<{ count: number }>(sql)).rows[0]?.count;
    },

    async close() {
      over.abort();
      for (const close of closers) await close();
    },
  };
}
