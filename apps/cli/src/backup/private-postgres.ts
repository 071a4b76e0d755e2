import getPort from 'get-port';
import { existsSync } from 'node:fs';
import { postgresUrl, preparePostgres } from '#embedded';
import { SERVICE_NAMES } from '#installation';
import { HOME, inHome } from '../home/files.js';
import { lockHome } from '../home/lock.js';
import { ensureSecrets, readSecrets } from '../home/secrets.js';
import { liveState } from '../home/state.js';
import { endOrphans } from '../processes/orphans.js';
import { aborted, stopSignal } from '../processes/stop-signal.js';
import { addressesFile } from '../server/addresses.js';
import { remark } from '../terminal/output.js';

type Work<T> = (env: NodeJS.ProcessEnv) => Promise<T>;

const withDatabase = (url: string) => ({ ...process.env, YARDMASTER_DATABASE_URL: url });

export function isConfigured({ env } = process): boolean {
  const hasOwn = (service: string) => env[`YARDMASTER_${service.toUpperCase()}_DATABASE_URL`];
  return Boolean(env.YARDMASTER_DATABASE_URL) || SERVICE_NAMES.every(hasOwn);
}

/** Calls `work` with settings that reach the installation's database, whether or not `up` runs. */
export function withExistingPostgres<T>(work: Work<T>): Promise<T> {
  if (isConfigured()) return work(process.env);
  const state = liveState();
  const isPrivate = state
    ? state.processes.some(({ names }) => names.includes('postgres'))
    : existsSync(inHome('postgres', 'data'));
  if (!isPrivate) {
    throw new Error(
      `There is no private database in ${HOME}; set YARDMASTER_HOME or YARDMASTER_DATABASE_URL as it is set for the server.`,
    );
  }
  const port = state && addressesFile.read()?.postgres?.port;
  if (!port) return withPrivatePostgres(work);
  return work(withDatabase(postgresUrl({ port, password: readSecrets().postgresPassword })));
}

/** Runs the home folder's Postgres for as long as the work takes. Meanwhile `up` cannot start. */
export async function withPrivatePostgres<T>(work: Work<T>): Promise<T> {
  const unlock = lockHome();
  try {
    const { postgresPassword: password } = ensureSecrets();
    await endOrphans(remark);
    const port = await getPort({ host: '127.0.0.1' });
    const folder = inHome('postgres');
    const server = await preparePostgres({ folder, port, password, progress: remark });
    const running = await server.start();
    // Postgres has its own process group and would outlive Ctrl-C. Stopping it also fails the work.
    void aborted(stopSignal()).then(() => running.stop());
    return await work(withDatabase(server.url)).finally(() => running.stop());
  } finally {
    unlock();
  }
}
