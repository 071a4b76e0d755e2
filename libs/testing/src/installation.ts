import { execa } from 'execa';
import assert from 'node:assert/strict';
import type { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { packagePath } from '#installation';
import { Refusal } from '#refusal';
import { type Client, Connection, type ServiceDefinition, withRetries } from '#rpc';
import { scratchFolder } from './repository.js';
import { borrowStores } from './stores.js';

type Variables = Record<string, string | undefined>;

interface InstallationOptions {
  /** These are added to `up --port 0`. */
  args?: string[];
  env?: Variables;
  /** Run a private Postgres and NATS, as a user's `up` does, and not those of the test run. */
  embedded?: boolean;
  /** The `bin/yardmaster.js` of another version. */
  program?: string;
}

/** What `up --json` prints when it is ready. */
export interface Ready {
  url: string;
  grpc: string;
  loginLink: string;
}

export type Installation = Awaited<ReturnType<typeof prepareInstallation>>;

/** Starts the built program as a user does, and waits until it is ready. */
export async function startInstallation(options: InstallationOptions = {}) {
  const installation = await prepareInstallation(options);
  try {
    await installation.up();
  } catch (error) {
    await installation.close();
    throw error;
  }
  return installation;
}

/** Makes a new home folder and a cleared environment for the built program, and starts nothing. */
export async function prepareInstallation({
  args = [],
  env,
  embedded,
  program = packagePath('bin/yardmaster.js'),
}: InstallationOptions = {}) {
  const scratch = await scratchFolder();
  const stores = embedded ? undefined : await borrowStores();
  const home = join(scratch.path, 'yardmaster');
  const variables: Variables = {
    PATH: process.env.PATH,
    HOME: join(scratch.path, 'user'),
    // Programs that have been fetched once are not fetched again for each test.
    XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
    YARDMASTER_CACHE: process.env.YARDMASTER_CACHE,
    YARDMASTER_HOME: home,
    ...stores?.env,
    ...env,
  };
  await mkdir(join(scratch.path, 'user'));
  const started: (Promise<unknown> & Pick<ChildProcess, 'kill'>)[] = [];

  /** Runs any command. Await it for exitCode, stdout and stderr; it does not throw. */
  function raw(args: string[], options: { env?: Variables; input?: string } = {}) {
    const running = execa(process.execPath, [program, ...args], {
      cwd: scratch.path,
      env: { ...variables, ...options.env },
      extendEnv: false,
      input: options.input ?? '',
      reject: false,
      forceKillAfterDelay: 45_000,
    });
    started.push(running);
    return running;
  }

  /** Runs a command with --json and returns what it printed. A refusal is thrown. */
  async function cli<T>(...args: string[]) {
    const { failed, stdout, stderr } = await raw(['--json', ...args]);
    if (failed) throw new Error(stderr);
    return JSON.parse(stdout) as T;
  }

  /** Makes a call with the CLI's own login and retries, but without the cost of starting the CLI. */
  async function call<D extends ServiceDefinition, T>(
    definition: D,
    send: (client: Client<D>) => Promise<T>,
  ): Promise<T> {
    const login = join(variables.YARDMASTER_HOME ?? home, 'login.json');
    async function withSavedLogin() {
      const { token } = JSON.parse(await readFile(login, 'utf8')) as { token: string };
      const connection = new Connection(installation.grpc, { peer: 'Yardmaster', token });
      const client = withRetries(definition, connection.client(definition), 2);
      return send(client).finally(() => connection.close());
    }
    try {
      if (existsSync(login)) return await withSavedLogin();
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== 'UNAUTHENTICATED') throw error;
    }
    // Any command signs in if the CLI has no login, or if that login has ended.
    await cli('whoami');
    return withSavedLogin();
  }

  let supervisor: ReturnType<typeof raw> | undefined;

  const installation = {
    home,
    /** The commands' working folder, for the test's own files. It is removed with the installation. */
    folder: scratch.path,
    env: variables,
    url: '',
    grpc: '',
    cli,
    raw,
    call,

    /** Returns what `card show --json` prints. Polling the command itself would keep a core busy. */
    async card(card: string): Promise<unknown> {
      const found = await call(CardServiceDefinition, (cards) => cards.getCard({ card }));
      return JSON.parse(JSON.stringify(found));
    },

    async loginLink(): Promise<string> {
      return (await call(LoginServiceDefinition, (logins) => logins.createLoginLink({}))).url;
    },

    /** Starts `up`, also again after `stop`, and returns what it printed once it is ready. */
    async up(upArgs = args) {
      const running = (supervisor = raw(['up', '--json', '--port', '0', ...upArgs]));
      let printed = '';
      const ready = await new Promise<Ready>((resolve, reject) => {
        running.stdout.on('data', (chunk) => {
          printed += String(chunk);
          if (printed.endsWith('\n}\n')) resolve(JSON.parse(printed) as Ready);
        });
        void running.then(({ stderr }) => reject(new Error(`up ended: ${stderr}`)));
      });
      Object.assign(installation, { url: ready.url, grpc: ready.grpc });
      return ready;
    },

    /** Signals `up`, and returns its exit code and all that it printed. */
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      assert(supervisor, 'The installation has not been started.');
      supervisor.kill(signal);
      return await supervisor;
    },

    async close() {
      // A new `up` ends the processes that a killed one left behind.
      if (supervisor?.signalCode === 'SIGKILL') await installation.up(['--no-runner']);
      for (const running of started) running.kill('SIGTERM');
      await Promise.all(started);
      await raw(['runner', 'stop-agents']);
      await stores?.release();
      await scratch.remove();
    },
  };
  return installation;
}
