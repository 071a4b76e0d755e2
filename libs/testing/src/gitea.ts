import { execa } from 'execa';
import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { accountFor } from '#embedded';
import { freeAddress } from './free-address.js';
import { provideGitea } from './gitea.program.js';
import { scratchFolder } from './repository.js';
import { until } from './until.js';

const START_MS = 240_000;

export type Gitea = Awaited<ReturnType<typeof startGitea>>;

/** A real Gitea on loopback, which calls nothing but loopback. Only for slow tests. */
export async function startGitea() {
  const program = await provideGitea();
  const address = await freeAddress();
  const url = `http://${address}`;
  const password = randomBytes(12).toString('hex');
  const scratch = await scratchFolder();
  const config = join(scratch.path, 'app.ini');
  await writeFile(config, settings(scratch.path, address));

  const account = await accountFor(scratch.path);
  const user = await execa('id', ['-un'], { ...account });
  const gitea = execa({
    ...account,
    cwd: scratch.path,
    env: { PATH: process.env.PATH, HOME: scratch.path, USER: user.stdout },
    extendEnv: false,
    all: true,
  });
  const paths = ['--config', config, '--work-path', scratch.path];
  const server = gitea(program, ['web', ...paths], { reject: false });

  async function close() {
    server.kill('SIGKILL');
    await server;
    await scratch.remove();
  }

  /** Calls the API as a user. A refusal is thrown. */
  const as = (name: string) => async (method: string, path: string, body?: unknown) => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: {
        authorization: `Basic ${btoa(`${name}:${password}`)}`,
        'content-type': 'application/json',
      },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  };

  try {
    await until(
      async () => server.exitCode !== null || (await fetch(`${url}/api/healthz`)).ok,
      START_MS,
    );
    if (server.exitCode !== null) throw new Error(`Gitea ended: ${(await server).all}`);
    await gitea(program, [
      ...['admin', 'user', 'create', ...paths, '--admin', '--must-change-password=false'],
      ...['--username', 'owner', '--email', 'owner@example.com', '--password', password],
    ]);
  } catch (error) {
    await close();
    throw error;
  }

  return {
    url,
    /** The user `owner` is there from the start, and is an administrator. */
    as,
    close,

    async addUser(username: string) {
      const email = `${username}@example.com`;
      await as('owner')('POST', '/admin/users', {
        username,
        email,
        password,
        must_change_password: false,
      });
    },

    async token(username: string, scopes: string[]): Promise<string> {
      const name = randomBytes(6).toString('hex');
      return (await as(username)('POST', `/users/${username}/tokens`, { name, scopes })).sha1;
    },
  };
}

const settings = (folder: string, address: string) => `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${address.split(':')[1]}
ROOT_URL = http://${address}/
OFFLINE_MODE = true
DISABLE_SSH = true
LFS_START_SERVER = true
LFS_JWT_SECRET = ${randomBytes(32).toString('base64url')}
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
; Every call by password hashes it, which by default takes seconds in an emulator.
PASSWORD_HASH_ALGO = pbkdf2$10$16
[oauth2]
ENABLED = false
[api]
; Lower than the usual 50, so that a few items fill several pages.
MAX_RESPONSE_ITEMS = 10
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`;
