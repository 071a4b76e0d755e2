import getPort from 'get-port';
import { existsSync } from 'node:fs';
import { postgresUrl, preparePostgres } from '#embedded';
import { SERVICE_NAMES } from '#installation';
import { HOME, inHome } from '../home/files.js';
import { lockHome } from '../home/lock.js';
import { ensureSecrets, readSecrets } from '../home/secrets.js';
import { liveState } from '../home/state.js';
import { endLeftovers } from '../processes/leftovers.js';
import { aborted, stopSignal } from '../processes/stop-signal.js';
import { addressesFile } from '../server/addresses.js';
import { remark } from '../terminal/output.js';

type Work<T> = (env: NodeJS.ProcessEnv) => Promise<T>;

const withDatabase = (url: string) => ({ ...process.env, YARDMASTER_DATABASE_URL: url });

export function isConfigured({ env } = process): boolean {
  const hasOwn = (service: string) => env[`YARDMASTER_${service.toUpperCase()}_DATABASE_URL`];
  return Boolean(env.YARDMASTER_DATABASE_URL) || SERVICE_NAMES.every(hasOwn);
}

/** Does the work with the settings of the installation as it is, whether `up` runs or not. */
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
    await endLeftovers(remark);
    const port = await getPort({ host: '127.0.0.1' });
    const folder = inHome('postgres');
    const server = await preparePostgres({ folder, port, password, progress: remark });
    const running = await server.start();
    // It is in a process group of its own, and would outlive Ctrl-C. Without it the work fails.
    void aborted(stopSignal()).then(() => running.stop());
    return await work(withDatabase(server.url)).finally(() => running.stop());
  } finally {
    unlock();
  }
}
