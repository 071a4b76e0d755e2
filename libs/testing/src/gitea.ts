import { execa } from 'execa';
import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { accountFor } from '#embedded';
import { freeAddress } from './network.js';
import { provideFromConda } from './programs.js';
import { scratchFolder } from './repository.js';
import { until } from './until.js';

const START_MS = 240_000;

const GITEA = {
  version: '1.25.5',
  // Each emulated start takes seconds, so hooks that no test needs are skipped. The update hook only
  // guards refs/pull, which no test pushes to, and Gitea's own pushes need no hook at all.
  preamble: [
    '[ "$1" = hook ] && { [ "$3" = update ] || [ "$GITEA_INTERNAL_PUSH" = true ]; } && exit 0',
  ],
};

export type Gitea = Awaited<ReturnType<typeof startGitea>>;

/**
 * Starts a real Gitea on loopback, which calls nothing but loopback. Use it only in slow tests.
 * With `signs`, Gitea signs its merges with an SSH key.
 */
export async function startGitea({ signs = false } = {}) {
  const program = await provideFromConda('gitea', GITEA);
  const address = await freeAddress();
  const url = `http://${address}`;
  const password = randomBytes(12).toString('hex');
  const scratch = await scratchFolder();
  const config = join(scratch.path, 'app.ini');
  const key = join(scratch.path, 'signing-key');
  if (signs) await execa('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  await writeFile(config, settings(scratch.path, address) + (signs ? signing(key) : ''));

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
  const as =
    (name: string) =>
    async <T>(method: string, path: string, body?: unknown) => {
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
      return (text && JSON.parse(text)) as T;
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

    /** Adds an SSH key and proves to hold it, without which Gitea trusts none of its signatures. */
    async addSigningKey(username: string, file: string) {
      const key = await readFile(`${file}.pub`, 'utf8');
      const { fingerprint } = await as(username)<{ fingerprint: string }>('POST', '/user/keys', {
        title: 'Signing',
        key,
      });
      // Gitea's API cannot verify a key, so this uses its web pages.
      const visit = browse(url);
      await visit('/user/login');
      await visit('/user/login', { user_name: username, password });
      const page = await visit(`/user/settings/keys?verify_ssh=${encodeURIComponent(fingerprint)}`);
      const [, input] = /echo -n (?:'|&#39;)(\w+)/.exec(page) ?? [];
      const proof = await execa('ssh-keygen', ['-Y', 'sign', '-n', 'gitea', '-f', file], { input });
      const form = { type: 'verify_ssh', title: 'none', content: key, fingerprint };
      await visit('/user/settings/keys', { ...form, signature: proof.stdout });
    },

    async token(username: string, scopes: string[]): Promise<string> {
      const name = randomBytes(6).toString('hex');
      return (
        await as(username)<{ sha1: string }>('POST', `/users/${username}/tokens`, { name, scopes })
      ).sha1;
    },
  };
}

/** Gets a page, or posts a form, with the cookies of the pages before. */
function browse(url: string) {
  const cookies = new Map<string, string>();
  return async (path: string, form?: Record<string, string>) => {
    const response = await fetch(url + path, {
      method: form ? 'POST' : 'GET',
      headers: { cookie: [...cookies].map((pair) => pair.join('=')).join('; ') },
      body: form && new URLSearchParams({ ...form, _csrf: cookies.get('_csrf') ?? '' }),
      redirect: 'manual',
    });
    for (const cookie of response.headers.getSetCookie()) {
      const [, name = '', value = ''] = /^([^=]+)=([^;]*)/.exec(cookie) ?? [];
      cookies.set(name, value);
    }
    return response.text();
  };
}

const settings = (folder: string, address: string) => `
[server]
DOMAIN = 127.0.0.1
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

const signing = (key: string) => `
[repository.signing]
SIGNING_FORMAT = ssh
SIGNING_KEY = ${key}.pub
SIGNING_NAME = Gitea
SIGNING_EMAIL = gitea@example.com
MERGES = commitssigned
`;
