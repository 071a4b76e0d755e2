import { mkdtemp, open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { accountFor } from './postgres.account.js';
import { initdbOf, type Program } from './programs.js';
import { failureToStart, type ServerOptions } from './server.js';
import { spawnCommand } from './spawn.js';

export const SUPERUSER = 'yardmaster';

const STAGING = 'creating-';
const CHARACTER_TYPES = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';

/** Runs `initdb` to one side, so that `data` is either absent or complete. */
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
