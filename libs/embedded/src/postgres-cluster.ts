import { execa } from 'execa';
import { mkdtemp, open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Refusal } from '#refusal';
import { initdbOf, type Program } from './programs.js';
import { failureToStart, type ServerOptions } from './server.js';
import { type Account, spawnCommand } from './spawn.js';

export const SUPERUSER = 'yardmaster';

const STAGING = 'creating-';
const CHARACTER_TYPES = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';

/** Runs `initdb` in a staging folder, so that `data` is either absent or complete. */
export async function createCluster(postgres: Program, data: string, options: ServerOptions) {
  const folder = dirname(data);
  for (const name of await readdir(folder)) {
    if (name.startsWith(STAGING)) await remove(join(folder, name));
  }

  const staging = await mkdtemp(join(folder, STAGING));
  try {
    await writeFile(join(staging, 'password'), options.password, { mode: 0o600 });
    const log = join(folder, 'postgres.log');
    const args = (path: string) => [
      `--pgdata=${path}/data`,
      `--pwfile=${path}/password`,
      `--username=${SUPERUSER}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      // Byte order does not change with the system's libraries, so an upgrade spoils no index.
      '--locale=C',
      `--lc-ctype=${CHARACTER_TYPES}`,
    ];
    const { exited } = await spawnCommand(
      { program: initdbOf(postgres), folder: staging, account: await accountFor(staging), args },
      await open(log, 'w', 0o600),
    );
    if ((await exited).code !== 0) throw await failureToStart('Postgres', log, options.port);
    await rename(join(staging, 'data'), data);
  } finally {
    await remove(staging);
  }
}

/** The `initdb` of a killed run may still be writing there, hence the retries. */
function remove(path: string) {
  return rm(path, { recursive: true, force: true, maxRetries: 10 });
}

/**
 * The account that runs Postgres in this folder, unless that is this process's own user. Postgres
 * refuses root, so root runs it as the folder's owner, and first gives the folder to another user
 * if root owns it.
 */
export async function accountFor(folder: string): Promise<Account | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  if ((await stat(folder)).uid === 0) await giveAway(folder);
  const { uid, gid } = await stat(folder);
  return { uid, gid };
}

async function giveAway(folder: string) {
  for (const user of ['postgres', 'nobody']) {
    const group = await execa('id', ['-g', user], { reject: false });
    if (group.failed) continue;
    const chown = await execa('chown', ['-R', `${user}:${group.stdout}`, folder], {
      reject: false,
    });
    if (!chown.failed) return;
  }
  throw new Refusal(
    'FAILED_PRECONDITION',
    'NO_ACCOUNT_FOR_POSTGRES',
    `Postgres does not run as root, and ${folder} cannot be given to the user postgres or nobody; start as an ordinary user, or set YARDMASTER_DATABASE_URL to a server of your own.`,
  );
}
